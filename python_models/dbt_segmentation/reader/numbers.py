"""Reads columns of numbers and money, settling the decimal mark once from all the values."""

from functools import partial

from dbt_segmentation.errors import InputError
from dbt_segmentation.reader.names import listed
from dbt_segmentation.reader.number_text import (
    CURRENCY,
    Trait,
    fits_sql,
    plain_sql,
    traits_sql,
)
from dbt_segmentation.reader.request import DATE_AS_FEATURE
from dbt_segmentation.reader.sql import FLOAT_TYPES, is_numeric, is_temporal, literal
from dbt_segmentation.reader.table import Field, Parser

_MONEY_TYPE = "decimal(18, 4)"
_FACTOR_TYPE = "decimal(26, 12)"

_READABLE = Trait.NUMBER | Trait.POINT | Trait.COMMA | Trait.EITHER | Trait.BOOLEAN
_NOT_NUMBERS = Trait.UNREADABLE | Trait.DATE


def classify(field: Field) -> str:
    if field.type == "BOOLEAN":
        return f"{Trait.BOOLEAN:d}"
    if not is_numeric(field.type):
        return traits_sql(field.text)
    size = f"abs(cast({field.value} as double))"
    is_code = "false" if field.type in FLOAT_TYPES else f"{size} >= 1e15"
    return f"if({size} >= 1e7, {Trait.LARGE:d}, 0) | if({is_code}, {Trait.CODE:d}, 0)"


def _exact_sql(field: Field, traits: int, *, is_money: bool) -> str:
    """The column as something that casts to a decimal without passing through a float."""
    not_money = Trait.BOOLEAN | Trait.PERCENT if is_money else 0
    if traits & (_NOT_NUMBERS | not_money):
        field.refuse_any(
            _has(field, _NOT_NUMBERS | not_money),
            f"that cannot be read as {'money' if is_money else 'a number'}",
        )
    if field.type in FLOAT_TYPES:
        # A float's shortest text is the decimal that was meant: 19.99, not 19.989999.
        return f"cast({field.value} as varchar)"
    if field.type == "BOOLEAN":
        return f"cast({field.value} as integer)"
    if is_numeric(field.type):
        return field.value
    if traits & Trait.CURRENCY:
        _refuse_mixed_currencies(field)
    return plain_sql(field.text, _decimal_mark(field, traits), traits)


def _number(field: Field, traits: int) -> str:
    exact = field.value if field.type == "DOUBLE" else _exact_sql(field, traits, is_money=False)
    if traits & Trait.LARGE:
        _refuse_too_large(field, f"isfinite(try_cast({exact} as double))", exact)
    return f"cast({exact} as double)"


def _decimal(field: Field, traits: int, *, sql_type: str) -> str:
    exact = _exact_sql(field, traits, is_money=True)
    if traits & Trait.LARGE:
        _refuse_too_large(field, f"try_cast({exact} as {sql_type}) is not null", exact)
    return f"cast({exact} as {sql_type})"


def _holds_dates(field: Field, traits: int) -> bool:
    return is_temporal(field.type) or traits & (_READABLE | _NOT_NUMBERS) == Trait.DATE


def _feature(field: Field, traits: int) -> str:
    if _holds_dates(field, traits):
        raise field.error(*DATE_AS_FEATURE)
    return _number_or_text(field, traits)


def _number_or_text(field: Field, traits: int) -> str:
    # A warehouse column's type is its owner's word. A file shows a code by its leading zeros.
    is_code = field.type == "VARCHAR" and (field.table.source.table or traits & Trait.CODE)
    if is_code or _holds_dates(field, traits):
        return field.text
    if traits & _NOT_NUMBERS and (
        not traits & _READABLE
        or field.count(_has(field, _NOT_NUMBERS)) >= field.count(_has(field, _READABLE))
    ):
        return field.text
    return _number(field, traits)


def _number_if_plain(field: Field, traits: int) -> str:
    if field.type != "VARCHAR" and not is_numeric(field.type):
        return field.value
    if traits & (_NOT_NUMBERS | Trait.CODE | Trait.BOOLEAN):
        return field.text
    try:
        return _number(field, traits)
    except InputError:
        # No one asked for this column as a number, and its text loses nothing.
        return field.text


def _has(field: Field, traits: int) -> str:
    return f"({classify(field)}) & {int(traits)} <> 0"


def _decimal_mark(field: Field, traits: int) -> str:
    source = field.table.source
    setting = source.option("decimal_separator")
    if mark := source.decimal_separator:
        if traits & (Trait.COMMA if mark == "." else Trait.POINT):
            field.refuse_any(
                f"{_has(field, Trait.POINT | Trait.COMMA)} and not {fits_sql(field.text, mark)}",
                f'that cannot be read with "{mark}" as the decimal mark',
                f"Correct such cells, or change {setting}.",
            )
        return mark
    if traits & Trait.POINT and traits & Trait.COMMA:
        raise field.error(
            f"mixes decimal points ({field.examples(_has(field, Trait.POINT), 2)}) and decimal "
            f"commas ({field.examples(_has(field, Trait.COMMA), 2)})",
            f"Write them all one way; {setting} takes one mark for the whole column.",
        )
    if traits & Trait.EITHER and not traits & (Trait.POINT | Trait.COMMA):
        raise field.error(
            f"has values such as {field.examples(_has(field, Trait.EITHER))}, where the mark "
            "could set off either decimals or thousands",
            f'Set {setting} to "." or ",".',
        )
    return "," if traits & Trait.COMMA else "."


def _refuse_mixed_currencies(field: Field) -> None:
    signs = f"array_to_string(regexp_extract_all({field.text}, {literal(CURRENCY)}), ' ')"
    rows = field.table.fetch(f"distinct {signs} as sign", "where sign <> '' order by 1")
    if len(rows) > 1:
        raise field.error(
            f"holds more than one currency: {listed([sign for (sign,) in rows])}",
            "Convert the amounts to one currency in a model, and read that model.",
        )


def _refuse_too_large(field: Field, fits: str, exact: str) -> None:
    field.refuse_any(
        f"{exact} is not null and not coalesce({fits}, false)", "infinite or too large"
    )


NUMBER = Parser(classify, _number, "double")
MONEY = Parser(classify, partial(_decimal, sql_type=_MONEY_TYPE), _MONEY_TYPE)
FACTOR = Parser(classify, partial(_decimal, sql_type=_FACTOR_TYPE), _FACTOR_TYPE)
FEATURE = Parser(classify, _feature, "double")
NUMBER_OR_TEXT = Parser(classify, _number_or_text, "double")
NUMBER_IF_PLAIN = Parser(classify, _number_if_plain, "double")
