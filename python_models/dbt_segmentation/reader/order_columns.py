"""Chooses an order table's columns from the user's mapping. Needs no engine."""

from collections.abc import Mapping, Sequence

from dbt_segmentation.errors import InputError
from dbt_segmentation.reader.names import has_column, listed
from dbt_segmentation.reader.request import Column, Kind, Source

_KINDS = {
    "customer_id": Kind.ID,
    "order_id": Kind.ID,
    "order_date": Kind.TIMESTAMP,
    "amount": Kind.MONEY,
    "quantity": Kind.NUMBER,
    "unit_price": Kind.MONEY,
    "status": Kind.TEXT,
    "currency": Kind.TEXT,
}
_OPTIONAL = ("order_id", "status", "currency")
_FACTORS = ("quantity", "unit_price")


def order_columns(source: Source, mapping: Mapping[str, str], names: Sequence[str]) -> list[Column]:
    """The columns to read from a source that has these names.

    They are customer_id, order_id, ordered_at, then either amount or quantity and unit_price,
    then status and currency.
    """
    unknown = [key for key in mapping if key not in _KINDS]
    if unknown:
        raise InputError(
            f"{source.option('columns')} takes {', '.join(_KINDS)}; got {listed(unknown)}."
        )
    unused = ("amount",) if _multiplies(mapping, names) else _FACTORS
    return [
        Column(
            name="ordered_at" if key == "order_date" else key,
            source=mapping.get(key, key),
            kind=kind,
            required=key in mapping or key not in _OPTIONAL,
            setting=source.option(f"columns.{key}"),
        )
        for key, kind in _KINDS.items()
        if key not in unused
    ]


def attribute_columns(source: Source, attributes: Sequence[str]) -> list[Column]:
    """The columns carried along, named by position so that none can clash with ours."""
    return [
        Column(f"attribute_{number}", name, Kind.TEXT, setting=source.option("attributes"))
        for number, name in enumerate(attributes, start=1)
    ]


def header_columns(source: Source, mapping: Mapping[str, str]) -> list[Column]:
    """The columns that mark a file's header, before it is known which give the amount."""
    return [
        column
        for column in order_columns(source, mapping, names=["amount"])
        if column.name != "amount" or "amount" in mapping
    ]


def _multiplies(mapping: Mapping[str, str], names: Sequence[str]) -> bool:
    if all(key in mapping for key in _FACTORS):
        return True
    if "amount" in mapping or has_column(names, "amount"):
        return False
    return any(key in mapping for key in _FACTORS) or all(
        has_column(names, key) for key in _FACTORS
    )
