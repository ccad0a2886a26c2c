"""The settings that shape a clustering's fit. Its source and `describe` may change freely."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from dbt_segmentation.methods import DEFAULT_METHODS, METHODS
from dbt_segmentation.methods.options import Flag, Options, Whole, refuse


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
    algorithms: dict[str, Any] = Field(dict.fromkeys(DEFAULT_METHODS), description="a dict")

    @classmethod
    def of(cls, name: str, values: Mapping[str, Any]) -> Self:
        """From all of a clustering's settings."""
        given = {key: values.get(key) for key in cls.model_fields}
        return cls.checked(f"seg_clusterings.{name}", given)

    def settle(self, name: str) -> None:
        for feature in [] if self.log == "auto" else self.log:
            if feature not in self.features:
                refuse(f"{name}.log", f"list features ({', '.join(self.features)})", feature)
        if not self.algorithms:
            refuse(f"{name}.algorithms", "not be empty", {})
        for algorithm, given in self.algorithms.items():
            if algorithm not in METHODS:
                refuse(f"{name}.algorithms", f"have keys among {', '.join(METHODS)}", algorithm)
            setting = f"{name}.algorithms.{algorithm}"
            self.algorithms[algorithm] = METHODS[algorithm].checked(setting, given)

    def plain(self) -> dict[str, Any]:
        return self.model_dump(mode="json")
