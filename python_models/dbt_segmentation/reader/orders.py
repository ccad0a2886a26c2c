"""Reads an order table into the one shape that the models expect."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from dbt_segmentation.errors import InputError
from dbt_segmentation.reader import numbers
from dbt_segmentation.reader.names import listed
from dbt_segmentation.reader.order_columns import attribute_columns, order_columns
from dbt_segmentation.reader.parsers import AS_IS, PARSERS, parse
from dbt_segmentation.reader.request import Source
from dbt_segmentation.reader.sources import select
from dbt_segmentation.reader.table import Table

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
    # Whether there is an amount or a quantity and price is known only once the header is found.
    sought = [
        replace(column, required=False)
        if column.name == "amount" and "amount" not in mapping
        else column
        for column in order_columns(source, mapping, ["amount"])
    ]
    return select(session, source, sought, partial(_plan, mapping=mapping, attributes=attributes))


def _plan(table: Table, mapping: Mapping[str, str], attributes: Sequence[str]) -> dict[str, str]:
    ours = order_columns(table.source, mapping, table.names)
    carried = attribute_columns(table.source, attributes)
    factors = {"quantity": numbers.QUANTITY, "unit_price": numbers.UNIT_PRICE}
    readings = {
        column.name: (table.field(column), factors.get(column.name, PARSERS[column.kind]))
        for column in ours
    } | {column.name: (table.field(column), AS_IS) for column in carried}
    values = dict(zip(readings, parse(table, list(readings.values())), strict=True))
    if "amount" not in values:
        values["amount"] = (
            f"cast({values['quantity']} * {values['unit_price']} as {numbers.MONEY_TYPE})"
        )
    names = [*_SHAPE, *(column.name for column in carried)]
    outputs = {name: values[name] for name in names} | table.profile_sql()
    if len(table.parts) > 1:
        _refuse_overlap(table, outputs)
    return outputs


def _refuse_overlap(table: Table, outputs: Mapping[str, str]) -> None:
    """Stops if two files hold the same order with the same rows. Costs a pass."""
    overlaps = table.connection.execute(
        f"""
        with
            order_rows as (
                select
                    part_number,
                    {outputs["row_hash"]} as row_hash,
                    coalesce(
                        {outputs["order_id"]},
                        {outputs["customer_id"]} || ' on ' || cast({outputs["ordered_at"]} as date)
                    ) as order_name
                from ({table.sql})
            ),

            orders as (
                select part_number, order_name, sum(row_hash) as rows_hash
                from order_rows
                where order_name is not null
                group by all
            )

        select min(part_number), max(part_number), order_name
        from orders
        group by order_name, rows_hash
        having count(*) > 1
        order by all
        limit 3
        """
    ).fetchall()
    if overlaps:
        first, second, _ = overlaps[0]
        examples = [name for *files, name in overlaps if files == [first, second]]
        raise InputError(
            f"{table.parts[first].label} and {table.parts[second].label} overlap: both hold "
            f"orders such as {listed(examples)}, which would count twice. Remove them from one "
            f"file, or narrow {table.source.option('path')}."
        )
