"""An opened source and its columns, as the parsers see them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from dbt_segmentation.errors import InputError
from dbt_segmentation.reader.names import find_column, listed, name_key
from dbt_segmentation.reader.request import Column, Source
from dbt_segmentation.reader.sql import FLOAT_TYPES, as_text, is_numeric, trimmed

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_EXAMPLE_COUNT = 3


class IrregularFileError(Exception):
    """A file that was scanned as it stands has rows that need sorting out first."""


@dataclass(frozen=True)
class Part:
    """One file or warehouse table: a scan, and each column's name, SQL and type."""

    label: str
    scan_sql: str
    names: tuple[str, ...]
    cells: tuple[str, ...]
    types: tuple[str, ...]
    # Set for a file scanned as it stands: true of rows that might not be data, and of its header.
    irregular_sql: str | None = None
    header_sql: str | None = None
    skipped_count: int = 0


@dataclass(frozen=True)
class Table:
    """A source's parts, stacked by column name.

    `scan_sql` selects `part_number`, `is_irregular`, `is_header` and `value_0`, `value_1`..., with
    text trimmed.
    """

    connection: "DuckDBPyConnection"
    source: Source
    parts: Sequence[Part]
    names: Sequence[str]
    types: Sequence[str]
    scan_sql: str

    @property
    def sql(self) -> str:
        return f"select * from ({self.scan_sql}) where not is_header"

    @property
    def label(self) -> str:
        return self.parts[0].label if len(self.parts) == 1 else str(self.source.path)

    def field(self, column: Column) -> "Field | None":
        """The source column that was asked for. A required one must be in every part."""
        for part in self.parts:
            find_column(part.names, column, part.label)
        position = find_column(self.names, column, self.label)
        return None if position is None else Field(self, position)

    def fields(self) -> list["Field"]:
        return [Field(self, position) for position in range(len(self.names))]

    def fetch(self, select: str, rest: str = "") -> list[Any]:
        return self.connection.execute(f"select {select} from ({self.sql}) {rest}").fetchall()


@dataclass(frozen=True)
class Field:
    """One column of a table."""

    table: Table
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

    @property
    def text(self) -> str:
        return as_text(self.value, self.type)

    def error(self, problem: str, remedy: str) -> InputError:
        return InputError(f'{self.table.label}: column "{self.name}" {problem}. {remedy}')

    def count(self, condition: str) -> int:
        return int(self.table.fetch("count(*)", f"where {condition}")[0][0])

    def examples(self, condition: str, most: int = _EXAMPLE_COUNT) -> str:
        rows = self.table.fetch(
            f"distinct {self.text}", f"where {condition} order by 1 limit {most}"
        )
        return listed([text for (text,) in rows])

    def refuse_any(
        self, condition: str, problem: str, remedy: str = "Correct or empty such cells."
    ) -> None:
        """Stops, with a count and examples, if any value meets the condition. Costs a pass."""
        counts = self.table.fetch(
            "part_number, count(*)", f"where {condition} group by 1 order by 1"
        )
        if counts:
            # Of a glob's files, name the first that needs mending.
            part_number, count = counts[0]
            examples = self.examples(f"part_number = {part_number} and ({condition})")
            values = f"1 value {problem}:" if count == 1 else f"{count:,} values {problem}, such as"
            raise InputError(
                f'{self.table.parts[part_number].label}: column "{self.name}" has {values} '
                f"{examples}. {remedy}"
            )


@dataclass(frozen=True)
class Parser:
    """Reads a column in two steps, so that one pass can survey all columns.

    `classify` gives SQL for a value's traits, as bits. `settle` takes the traits of all the values
    together, and gives SQL for the parsed value or refuses the column.
    """

    classify: Callable[[Field], str]
    settle: Callable[[Field, int], str]
    sql_type: str

    def sql(self, field: Field | None, traits: int) -> str:
        """The parsed value. An absent column gives typed nulls."""
        return self.settle(field, traits) if field else f"cast(null as {self.sql_type})"


def survey(table: Table, readings: Sequence[tuple[Field | None, Parser]]) -> list[int]:
    """Each column's traits, from one pass, which also shows whether a text file is regular."""
    import duckdb

    measures = [parser.classify(field) if field else "0" for field, parser in readings]
    merged = [f"bit_or(if(is_header, 0, {each}))" for each in [*measures, "is_irregular::integer"]]
    query = f"select {', '.join(merged)}, count_if(is_header) from ({table.scan_sql})"
    try:
        ((*all_traits, is_irregular, header_count),) = table.connection.execute(query).fetchall()
    except (duckdb.InvalidInputException, duckdb.IOException):
        if any(part.irregular_sql for part in table.parts):
            raise IrregularFileError from None
        raise
    if is_irregular or (header_count or 0) > sum(bool(part.header_sql) for part in table.parts):
        raise IrregularFileError
    return [traits or 0 for traits in all_traits]


def stack(connection: "DuckDBPyConnection", source: Source, parts: Sequence[Part]) -> Table:
    """Lines up the parts' columns by name. A part that lacks a column gives nulls."""
    # Parts of one layout share their expressions, so a glob of many files stays quick to plan.
    scans: dict[Part, list[str]] = {}
    for number, part in enumerate(parts):
        layout = replace(part, label="", scan_sql="", skipped_count=0)
        scans.setdefault(layout, []).append(
            f"select {number} as part_number, * from {part.scan_sql}"
        )
    names: list[str] = []
    placed = {layout: _place(layout.names, names) for layout in scans}
    types = [
        _common_type(
            {layout.types[at[position]] for layout, at in placed.items() if position in at}
        )
        for position in range(len(names))
    ]
    selects = [
        f"select part_number, {layout.irregular_sql or 'false'} as is_irregular, "
        f"{layout.header_sql or 'false'} as is_header, "
        f"{_values(layout, at, types)} from ({' union all '.join(scans[layout])})"
        for layout, at in placed.items()
    ]
    return Table(connection, source, parts, names, types, " union all ".join(selects))


def _values(part: Part, placed: dict[int, int], types: Sequence[str]) -> str:
    values = [f"cast(null as {sql_type})" for sql_type in types]
    for position, own in placed.items():
        values[position] = _value(part.cells[own], part.types[own], types[position])
    return ", ".join(f"{value} as value_{position}" for position, value in enumerate(values))


def _place(part_names: Sequence[str], names: list[str]) -> dict[int, int]:
    """Maps positions in `names`, which grows as needed, to positions in the part."""
    placed: dict[int, int] = {}
    for own_position, name in enumerate(part_names):
        key = name_key(name)
        free = [at for at, other in enumerate(names) if at not in placed and name_key(other) == key]
        if not free:
            free = [len(names)]
            names.append(name)
        placed[min(free, key=lambda at: names[at] != name)] = own_position
    return placed


def _common_type(types: set[str]) -> str:
    if len(types) == 1:
        (only,) = types
        return "VARCHAR" if only.startswith("ENUM") else only
    # Text holds any other mixture exactly.
    is_double = "DOUBLE" in types and "FLOAT" not in types and all(map(is_numeric, types))
    return "DOUBLE" if is_double else "VARCHAR"


def _value(cell: str, own_type: str, sql_type: str) -> str:
    if sql_type in FLOAT_TYPES:
        return f"case when not isnan({cell}) then cast({cell} as {sql_type}) end"
    if sql_type != "VARCHAR":
        return cell
    if is_numeric(own_type):
        # Beside another file's text, a fourth decimal keeps 1.234 from being taken for thousands.
        return f"regexp_replace({as_text(cell, own_type)}, '[.][0-9]{{3}}$', '\\00')"
    return trimmed(as_text(cell, own_type))
