"""Gives each kind of column its parser, and runs parsers over a table."""

from collections.abc import Sequence

from dbt_segmentation.reader import numbers, timestamps
from dbt_segmentation.reader.ids import (
    FIRST_INEXACT,
    RUINED_ID_PROBLEM,
    RUINED_ID_REMEDY,
    id_sql,
    is_ruined_id_sql,
)
from dbt_segmentation.reader.request import Kind
from dbt_segmentation.reader.table import Field, Parser, Table, survey


def _is_ruined(field: Field) -> str:
    if field.type in FIRST_INEXACT:
        return f"abs({field.value}) >= {FIRST_INEXACT[field.type]}"
    return is_ruined_id_sql(field.value) if field.type == "VARCHAR" else "false"


def _id(field: Field, has_ruined: int) -> str:
    if has_ruined:
        field.refuse_any(_is_ruined(field), RUINED_ID_PROBLEM, RUINED_ID_REMEDY)
    return id_sql(field.value) if field.type == "VARCHAR" else field.text


AS_IS = Parser(lambda field: "0", lambda field, _: field.value, "varchar")
PARSERS = {
    Kind.AS_IS: AS_IS,
    Kind.TEXT: Parser(lambda field: "0", lambda field, _: field.text, "varchar"),
    Kind.ID: Parser(lambda field: f"cast({_is_ruined(field)} as integer)", _id, "varchar"),
    Kind.NUMBER: numbers.NUMBER,
    Kind.MONEY: numbers.MONEY,
    Kind.FACTOR: numbers.FACTOR,
    Kind.TIMESTAMP: timestamps.TIMESTAMP,
    Kind.FEATURE: numbers.FEATURE,
    Kind.NUMBER_OR_TEXT: numbers.NUMBER_OR_TEXT,
}


def parse(table: Table, readings: Sequence[tuple[Field | None, Parser]]) -> list[str]:
    """SQL for each column's parsed value, after one survey."""
    return [
        parser.sql(field, traits)
        for (field, parser), traits in zip(readings, survey(table, readings), strict=True)
    ]
