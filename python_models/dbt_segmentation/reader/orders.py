"""Reads an order table into the one shape that the models expect."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from dbt_segmentation.reader.numbers import product_sql
from dbt_segmentation.reader.order_columns import attribute_columns, header_columns, order_columns
from dbt_segmentation.reader.overlap import refuse_overlap
from dbt_segmentation.reader.parsers import AS_IS, PARSERS
from dbt_segmentation.reader.request import Source
from dbt_segmentation.reader.sources import select
from dbt_segmentation.reader.table import Table, survey

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

_SHAPE = ("customer_id", "order_id", "ordered_at", "amount", "status", "currency")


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
    surveyed = survey(table, readings)
    traits = dict(zip(parsers, surveyed, strict=False))

    def value(name: str) -> str:
        quantity, price = fields.get("quantity"), fields.get("unit_price")
        if name == "amount" and quantity and price:
            return product_sql(quantity, traits["quantity"], price, traits["unit_price"])
        return parsers[name].sql(fields[name], traits[name])

    names = [*_SHAPE, *(column.name for column in carried)]
    outputs = {name: value(name) for name in names} | table.profile_sql()
    if len(table.parts) > 1:
        refuse_overlap(table, outputs)
    return outputs
