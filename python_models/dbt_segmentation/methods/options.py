"""Typed settings. A field's description is the rule that its error message gives."""

import json
from typing import Annotated, Any, Literal, NoReturn, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, Strict, ValidationError

from dbt_segmentation.errors import InputError


def _from_digits(value: Any) -> Any:
    return int(value) if isinstance(value, str) and value.isdecimal() else value


Whole = Annotated[int, Strict(), BeforeValidator(_from_digits)]
Positive = Annotated[float, Strict(), Field(gt=0, lt=1e300)]
Flag = Annotated[bool, Strict(), Field(description="true or false")]
K = Annotated[Whole, Field(ge=2, le=200)]
AutoK = Annotated[Literal["auto"] | K, Field(description='"auto" or a whole number from 2 to 200')]
AutoCount = Annotated[
    Literal["auto"] | Annotated[Whole, Field(ge=2)],
    Field(description='"auto" or a whole number from 2'),
]


def thinned(count: int | str, automatic: int, sample_size: int, row_count: int) -> int:
    """What a count of all rows comes to in a sample. Under five would be mere chance there."""
    if isinstance(count, str):
        return min(automatic, sample_size)
    return min(max(round(count * sample_size / row_count), min(count, 5)), sample_size)


def refuse(name: str, rule: str, value: Any) -> NoReturn:
    raise InputError(f"{name} must {rule}; got {json.dumps(value, ensure_ascii=False)}")


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)

    @classmethod
    def checked(cls, name: str, given: Any) -> Self:
        """The setting `name`, with defaults for the keys that are absent or null."""
        given = {} if given is None else given
        if not isinstance(given, dict):
            refuse(name, "be a dict", given)
        try:
            options = cls(**{key: value for key, value in given.items() if value is not None})
        except ValidationError as error:
            key = str(error.errors()[0]["loc"][0])
            if key not in cls.model_fields:
                refuse(name, f"have keys among {', '.join(cls.model_fields)}", key)
            refuse(f"{name}.{key}", f"be {cls.model_fields[key].description}", given[key])
        options.settle(name)
        return options

    def settle(self, name: str) -> None:
        """Apply the rules that span several keys."""
