"""Reads the columns that a caller names, or all of a file's."""

from collections.abc import Sequence
from os import PathLike
from typing import TYPE_CHECKING

from dbt_segmentation.reader.names import applicable, distinct, refuse_numbering
from dbt_segmentation.reader.numbers import NUMBER_IF_PLAIN
from dbt_segmentation.reader.parsers import AS_IS, PARSERS, parse
from dbt_segmentation.reader.request import Column, Kind, Source
from dbt_segmentation.reader.sources import select
from dbt_segmentation.reader.sql import literal
from dbt_segmentation.reader.table import Table

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

_UNTYPED = (Kind.AS_IS, Kind.TEXT)


def read(
    session: "DuckDBPyConnection", source: Source, columns: Sequence[Column]
) -> "DuckDBPyRelation":
    """Exactly these columns, in order, under our names."""
    if source.table is not None:
        refuse_numbering(columns)
    named = [column for column in columns if column.source is not None]

    def plan(table: Table) -> dict[str, str]:
        values = parse(table, [(table.field(column), PARSERS[column.kind]) for column in named])
        outputs = {column.name: "cast(row_number() over () as varchar)" for column in columns}
        return outputs | {column.name: value for column, value in zip(named, values, strict=True)}

    return select(session, source, columns, plan)


def read_table(
    session: "DuckDBPyConnection", source: Source, columns: Sequence[Column]
) -> "DuckDBPyRelation":
    """All of a source's columns under their own names, with those asked for typed.

    Two more follow: `seg_file`, the row's file where a glob found several, and `seg_skipped_rows`,
    the number of totals, notes and repeated headers left out. A column that is asked for twice
    takes the first kind other than text.
    """

    def plan(table: Table) -> dict[str, str]:
        wanted = sorted(applicable(columns, table.names), key=lambda each: each.kind in _UNTYPED)
        found = [(field, column) for column in wanted if (field := table.field(column))]
        parsers = {field.position: PARSERS[column.kind] for field, column in reversed(found)}
        values = parse(table, [(at, parsers.get(at.position, AS_IS)) for at in table.fields()])
        files = ", ".join(literal(part.label) for part in table.parts)
        added = {
            "seg_file": f"[{files}][part_number + 1]" if table.parts[1:] else "null::varchar",
            "seg_skipped_rows": str(sum(part.skipped_count for part in table.parts)),
        }
        names = distinct([*added, *table.names])[len(added) :]
        return dict(zip(names, values, strict=True)) | added

    return select(session, source, columns, plan)


def read_file(
    session: "DuckDBPyConnection",
    path: str | PathLike[str],
    *,
    ids: Sequence[str] = (),
    numbers: Sequence[str] = (),
    dates: Sequence[str] = (),
    encoding: str | None = None,
    date_format: str | None = None,
    decimal_separator: str | None = None,
    sheet: str | int | None = None,
    time_zone: str = "UTC",
) -> "DuckDBPyRelation":
    """All of a file's columns, for a Python model to return.

    Those named in `ids`, `numbers` and `dates` take that type and the spelling given. Other text
    becomes DOUBLE where every value plainly is a number, and otherwise stays text.
    """
    source = Source(
        path=str(path),
        encoding=encoding,
        date_format=date_format,
        decimal_separator=decimal_separator,
        sheet=sheet,
        time_zone=time_zone,
    )
    columns = [
        Column(name, name, kind)
        for names, kind in ((ids, Kind.ID), (numbers, Kind.NUMBER), (dates, Kind.TIMESTAMP))
        for name in ([names] if isinstance(names, str) else names)
    ]

    def plan(table: Table) -> dict[str, str]:
        named = {field.position: column for column in columns if (field := table.field(column))}
        fields = table.fields()
        names = [field.name for field in fields]
        parsers = [NUMBER_IF_PLAIN] * len(fields)
        for position, column in named.items():
            names[position], parsers[position] = column.name, PARSERS[column.kind]
        values = parse(table, list(zip(fields, parsers, strict=True)))
        return dict(zip(distinct(names), values, strict=True))

    return select(session, source, columns, plan)
