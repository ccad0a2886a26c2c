"""One column of an opened source, as both engines' parsers refer to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from dbt_segmentation.errors import InputError


class _Opened(Protocol):
    @property
    def label(self) -> str: ...

    @property
    def names(self) -> Sequence[str]: ...

    @property
    def types(self) -> Sequence[str]: ...


_Table = TypeVar("_Table", bound=_Opened)


@dataclass(frozen=True)
class NamedColumn(Generic[_Table]):
    table: _Table
    position: int

    @property
    def name(self) -> str:
        return self.table.names[self.position]

    @property
    def type(self) -> str:
        return self.table.types[self.position]

    @property
    def value(self) -> str:
        return f"value_{self.position}"

    def error(self, problem: str, remedy: str) -> InputError:
        return InputError(f'{self.table.label}: column "{self.name}" {problem}. {remedy}')
