"""The settings that shape a clustering's fit. Its source and `describe` may change freely."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field

from dbt_segmentation.methods import DEFAULT_METHODS, METHODS
from dbt_segmentation.methods.options import Flag, Options, Positive, Whole, refuse

Distance = Literal["euclidean", "cosine", "jaccard", "gower"]


class Recipe(Options):
    """`algorithms` holds a Method for each name, once it is settled.

    A stored recipe is read through this class too, so a new option's default does not disturb it.
    """

    features: list[str]
    log: Annotated[
        Literal["auto"] | list[str], Field(description='"auto" or a list of features')
    ] = "auto"
    scale: Flag = True
    pca: Annotated[
        Whole | None, Field(ge=1, le=200, description="a whole number from 1 to 200")
    ] = None
    exclude_outliers: Flag = True
    weights: dict[str, Annotated[Positive, Field(ge=0.001, le=1000)]] = Field(
        {}, description="a dict of features and numbers from 0.001 to 1000"
    )
    distance: Distance = Field("euclidean", description=f"one of {', '.join(get_args(Distance))}")
    algorithms: dict[str, Any] = Field(dict.fromkeys(DEFAULT_METHODS), description="a dict")

    @classmethod
    def of(cls, name: str, values: Mapping[str, Any]) -> Self:
        """From all of a clustering's settings."""
        given = {key: values.get(key) for key in cls.model_fields}
        return cls.checked(f"seg_clusterings.{name}", given)

    def settle(self, name: str) -> None:
        logged = [] if self.log == "auto" else self.log
        for key, listed in (("log", logged), ("weights", self.weights)):
            for feature in listed:
                if feature not in self.features:
                    refuse(f"{name}.{key}", f"list features ({', '.join(self.features)})", feature)
        if self.pca and self.distance in ("jaccard", "gower"):
            refuse(f"{name}.pca", f"be left out under the {self.distance} distance", self.pca)
        if logged and self.distance == "jaccard":
            refuse(f"{name}.log", "be left out under the jaccard distance", logged)
        if not self.algorithms:
            refuse(f"{name}.algorithms", "not be empty", {})
        for algorithm, given in self.algorithms.items():
            if algorithm not in METHODS:
                refuse(f"{name}.algorithms", f"have keys among {', '.join(METHODS)}", algorithm)
            if self.distance not in METHODS[algorithm].distances:
                able = [key for key, method in METHODS.items() if self.distance in method.distances]
                rule = f"suit the {self.distance} distance, which works with {', '.join(able)}"
                refuse(f"{name}.algorithms", rule, algorithm)
            setting = f"{name}.algorithms.{algorithm}"
            self.algorithms[algorithm] = METHODS[algorithm].checked(setting, given)

    @property
    def primary(self) -> str:
        """The method whose clusters `names` refers to."""
        steadiest = next(iter(METHODS))
        return steadiest if steadiest in self.algorithms else next(iter(self.algorithms))

    def plain(self) -> dict[str, Any]:
        return self.model_dump(mode="json")
