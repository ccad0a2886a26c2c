"""Reads an order table into the one shape that the models expect."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING

from dbt_segmentation.errors import InputError
from dbt_segmentation.reader.layout import TOTAL_PHRASE
from dbt_segmentation.reader.names import listed
from dbt_segmentation.reader.numbers import product_sql
from dbt_segmentation.reader.order_columns import attribute_columns, header_columns, order_columns
from dbt_segmentation.reader.overlap import refuse_overlap
from dbt_segmentation.reader.parsers import AS_IS, PARSERS
from dbt_segmentation.reader.request import Source
from dbt_segmentation.reader.sources import select
from dbt_segmentation.reader.sql import full_match
from dbt_segmentation.reader.table import Field, Table, survey

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

_SHAPE = ("customer_id", "order_id", "ordered_at", "amount", "status", "currency")
# Where a total row's label would make it pass for an order.
_LABELLED = ("customer_id", "order_id")


def _is_total(field: Field) -> str:
    return full_match(field.value, TOTAL_PHRASE) if field.type == "VARCHAR" else "false"


_TOTAL_FINDER = replace(AS_IS, classify=lambda field: f"cast({_is_total(field)} as integer)")


def read_orders(
    session: "DuckDBPyConnection",
    source: Source,
    mapping: Mapping[str, str],
    attributes: Sequence[str],
) -> "DuckDBPyRelation":
    """One row for each of the source's, with `mapping` giving the user's name for each of ours.

    The columns are customer_id, order_id, ordered_at, amount, status, currency, attribute_1 and
    so on, then row_hash, empty_columns and source_columns.
    """
    plan = partial(_plan, mapping=mapping, attributes=attributes)
    return select(session, source, header_columns(source, mapping), plan)


def _plan(table: Table, mapping: Mapping[str, str], attributes: Sequence[str]) -> dict[str, str]:
    ours = order_columns(table.source, mapping, table.names)
    carried = attribute_columns(table.source, attributes)
    fields = {column.name: table.field(column) for column in [*ours, *carried]}
    parsers = {column.name: PARSERS[column.kind] for column in ours}
    parsers |= {column.name: AS_IS for column in carried}
    readings = [(fields[name], parser) for name, parser in parsers.items()]
    readings += [(fields[name], _TOTAL_FINDER) for name in _LABELLED]
    surveyed = survey(table, readings)
    traits = dict(zip(parsers, surveyed, strict=False))

    def value(name: str) -> str:
        quantity, price = fields.get("quantity"), fields.get("unit_price")
        if name == "amount" and quantity and price:
            return product_sql(quantity, traits["quantity"], price, traits["unit_price"])
        return parsers[name].sql(fields[name], traits[name])

    names = [*_SHAPE, *(column.name for column in carried)]
    outputs = {name: value(name) for name in names} | table.profile_sql()
    for name, has_total in zip(_LABELLED, surveyed[len(parsers) :], strict=True):
        if has_total and (field := fields[name]):
            _refuse_totals(field, outputs)
    if len(table.parts) > 1:
        refuse_overlap(table, outputs)
    return outputs


def _refuse_totals(field: Field, outputs: Mapping[str, str]) -> None:
    """Stops if dated rows labelled as totals add up to all the other rows. Costs a pass.

    Their sum is all that tells them from the orders of a customer called Total.
    """
    sums = field.table.fetch(
        f"part_number, if({_is_total(field)}, {field.value}, null), sum({outputs['amount']})",
        f"where {outputs['ordered_at']} is not null group by all order by all",
    )
    for part_number, part_sums in groupby(sums, key=itemgetter(0)):
        amounts = {label: amount or 0 for _, label, amount in part_sums}
        rest = amounts.pop(None, 0)
        if rest and any(
            abs(total - rest) <= min(1, abs(rest) / 1000)  # totals are often rounded
            for total in [*amounts.values(), sum(amounts.values())]
        ):
            raise InputError(
                f"{field.table.parts[part_number].label}: the rows with {listed(list(amounts), 3)} "
                f'in column "{field.name}" add up the other rows, and would count as orders. '
                "Remove them."
            )
