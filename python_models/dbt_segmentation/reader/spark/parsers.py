"""Types columns on Spark. Text must hold plain numbers or ISO dates: anything else is refused."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from dbt_segmentation.reader import ids
from dbt_segmentation.reader.days import order_in_format
from dbt_segmentation.reader.named_column import NamedColumn
from dbt_segmentation.reader.names import listed
from dbt_segmentation.reader.number_text import EMPTY_WORDS
from dbt_segmentation.reader.numbers import MONEY_TYPE
from dbt_segmentation.reader.request import DATE_AS_FEATURE, Kind
from dbt_segmentation.reader.spark.sources import Table
from dbt_segmentation.reader.spark.sql import (
    TEMPORAL_TYPES,
    as_text,
    full_match,
    is_numeric,
    literal,
)

_PLAIN = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
_MAYBE_THOUSANDS = r"[-+]?[1-9]\d{0,2}\.\d{3}"
# Digits among marks, perhaps with a currency, or a truth value: meant as a number, if not plain.
_NUMBER_LIKE = rf"{_PLAIN}|(?i:true|false)|([A-Z]{{3}} |[A-Z]*\$)?\P{{L}}*\d\P{{L}}*( [A-Z]{{3}})?"
_DAY = r"[1-9]\d{3}-\d\d-\d\d"
_TIME = r"[ T]\d\d:\d\d(:\d\d(\.\d+)?)?"
_ZONED = rf"{_DAY}[ T]\d\d:\d\d:\d\d(\.\d+)? ?(Z|UTC|[-+]\d\d(:?\d\d)?)"
_CONVERT = "Convert the column in a model, or build on DuckDB, which reads more forms."


@dataclass(frozen=True)
class Check:
    """The values that meet `condition` are refused, unless any value meets `excuse`."""

    column: "Field"
    condition: str
    problem: str
    remedy: str = _CONVERT
    excuse: str = "false"


@dataclass(frozen=True)
class Parsed:
    sql: str
    checks: list[Check] = field(default_factory=list)


class Field(NamedColumn[Table]):
    @property
    def text(self) -> str:
        return as_text(self.value, self.type)

    @cached_property
    def is_filled(self) -> str:
        """For numbers and dates, where NA and its like are empty."""
        if self.type != "string":
            return f"{self.value} is not null"
        return f"not {full_match(self.value, EMPTY_WORDS)}"


def parse(column: Field | None, kind: Kind) -> Parsed:
    """The column's values as this kind. An absent column gives typed nulls."""
    sql_type = {Kind.NUMBER: "double", Kind.MONEY: MONEY_TYPE, Kind.TIMESTAMP: "timestamp_ntz"}
    if column is None:
        return Parsed(f"cast(null as {sql_type.get(kind, 'string')})")
    if kind is Kind.FEATURE and column.type in TEMPORAL_TYPES:
        raise column.error(*DATE_AS_FEATURE)
    if kind in (Kind.FEATURE, Kind.NUMBER_OR_TEXT):
        kind = Kind.NUMBER if _holds_numbers(column) else Kind.TEXT
    if kind is Kind.TEXT:
        return Parsed(column.text)
    if kind is Kind.ID:
        return _id(column)
    if kind is Kind.TIMESTAMP:
        return _timestamp(column)
    return _number(column, sql_type[kind], is_money=kind is Kind.MONEY)


def product(quantity: Field, price: Field) -> Parsed:
    """Quantity times unit price, each taken to twelve decimals before they are multiplied."""
    count = _number(quantity, "decimal(26, 12)", is_money=False)
    each = _number(price, "decimal(26, 12)", is_money=True)
    sql = f"try_cast({count.sql} * {each.sql} as {MONEY_TYPE})"
    overflows = f"{count.sql} is not null and {each.sql} is not null and {sql} is null"
    problem = f'too large once multiplied by "{quantity.name}"'
    check = Check(price, overflows, problem, "Correct or empty such cells.")
    return Parsed(sql, [*count.checks, *each.checks, check])


def checked(table: Table, columns: Mapping[str, Parsed]) -> dict[str, str]:
    """Each column's SQL, once one pass has shown that no check fails."""
    checks = [check for parsed in columns.values() for check in parsed.checks]
    measures = [f"if(bool_or({each.excuse}), 0, count_if({each.condition}))" for each in checks]
    counts = table.frame.selectExpr(*measures).collect()[0] if checks else ()
    for check, count in zip(checks, counts, strict=True):
        if count:
            texts = table.frame.filter(check.condition).selectExpr(f"{check.column.text} as text")
            examples = listed([text for (text,) in texts.distinct().sort("text").take(3)])
            values = "1 value" if count == 1 else f"{count:,} values"
            problem = f"has {values} {check.problem}, such as {examples}"
            raise check.column.error(problem, check.remedy)
    return {name: parsed.sql for name, parsed in columns.items()}


def _holds_numbers(column: Field) -> bool:
    """Whether a column holds quantities. A file's text does if it looks so and has no codes."""
    if column.type != "string":
        return column.type not in TEMPORAL_TYPES
    if column.table.source.table:
        return False
    share = f"avg(cast({full_match(column.value, _NUMBER_LIKE)} as int))"
    has_code = f"bool_or({full_match(column.value, '0[0-9]+')})"
    filled = column.table.frame.filter(column.is_filled)
    return bool(
        filled.selectExpr(f"coalesce({share} > 0.5 and not {has_code}, true)").head(1)[0][0]
    )


def _id(column: Field) -> Parsed:
    if column.type == "string":
        sql, is_ruined = ids.id_sql(column.value), ids.is_ruined_id_sql(column.value)
    elif limit := ids.FIRST_INEXACT.get(column.type.upper()):
        sql, is_ruined = column.text, f"abs({column.value}) >= {limit}"
    else:
        return Parsed(column.text)
    return Parsed(sql, [Check(column, is_ruined, ids.RUINED_ID_PROBLEM, ids.RUINED_ID_REMEDY)])


def _number(column: Field, sql_type: str, is_money: bool) -> Parsed:
    checks = []
    # A float's shortest text is the decimal that was meant: 19.99, not 19.989999.
    exact = f"cast({column.value} as string)"
    if not is_numeric(column.type):
        text = exact
        if not is_money:
            text = f"decode(lower({text}), 'true', '1', 'false', '0', {text})"
        exact = f"if({full_match(text, _PLAIN)}, {text}, null)"
        checks = _decimal_mark_checks(column, text)
    sql = f"try_cast({exact} as {sql_type})"
    is_lost = f"{column.is_filled} and not coalesce(abs({sql}) < double('inf'), false)"
    problem = "that cannot be read as a plain number, or too large"
    return Parsed(sql, [Check(column, is_lost, problem), *checks])


def _decimal_mark_checks(column: Field, text: str) -> list[Check]:
    source = column.table.source
    has_point = f"contains({text}, '.')"
    if source.decimal_separator == ",":
        return [Check(column, has_point, "with a point, which Spark reads only as a decimal mark")]
    if source.decimal_separator == ".":
        return []
    is_unclear = full_match(text, _MAYBE_THOUSANDS)
    problem = "where the point could set off either decimals or thousands"
    remedy = f'If it is a decimal point, set {source.option("decimal_separator")} to ".".'
    return [Check(column, is_unclear, problem, remedy, f"{has_point} and not {is_unclear}")]


def _timestamp(column: Field) -> Parsed:
    source = column.table.source

    def local(instant: str) -> str:
        # The session's zone is UTC, so the cast gives the clock in UTC.
        utc = f"cast({instant} as timestamp_ntz)"
        return f"convert_timezone('UTC', {literal(source.time_zone)}, {utc})"

    if column.type == "timestamp":
        return Parsed(local(column.value))
    if column.type in TEMPORAL_TYPES:
        return Parsed(f"cast({column.value} as timestamp_ntz)")
    if order_in_format(source.date_format or "") == "ydm":
        raise column.error(f"needs {source.option('date_format')}, which Spark lacks", _CONVERT)
    text = column.text
    sql = (
        f"case when {full_match(text, f'{_DAY}({_TIME})?')} then try_cast({text} as timestamp_ntz) "
        f"when {full_match(text, _ZONED)} then {local(f'try_cast({text} as timestamp_ltz)')} end"
    )
    problem = "that cannot be read as an ISO date (2024-03-04 or 2024-03-04 10:15:00)"
    return Parsed(sql, [Check(column, f"{column.is_filled} and {sql} is null", problem)])
