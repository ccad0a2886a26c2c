"""Finds files of a glob that hold the same orders, which would then count twice."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from dbt_segmentation.errors import InputError
from dbt_segmentation.reader.names import listed
from dbt_segmentation.reader.request import Source
from dbt_segmentation.reader.table import Table

# An order may be split between files, and its two halves may happen to hold equal amounts.
# That is no accident once it is true of this many orders, and of nearly all that are in two files.
_ENOUGH_ORDERS = 5
_NEARLY_ALL = 0.9


def refuse_overlap(table: Table, outputs: Mapping[str, str]) -> None:
    """Stops if two files hold the same order with the same rows. Costs a pass.

    A later export may have changed the order's status, or a cell such as a row number, so rows are
    also compared by customer, time and amount alone. `outputs` holds the SQL of each order column.
    """
    columns = ", ".join(f"{sql} as {name}" for name, sql in outputs.items())
    rows = f"(select part_number, {columns} from ({table.sql}))"
    if overlaps := table.connection.execute(overlap_sql(rows, "hash")).fetchall():
        raise overlap_error(table.source, overlaps, lambda part: table.parts[part].label)


def overlap_sql(rows: str, hash_name: str) -> str:
    """A query, for DuckDB or Spark, for a few repeated orders and the two parts that hold each."""
    return f"""
        with
            orders as (
                select
                    part_number,
                    coalesce(order_id, customer_id || ' on ' || ordered_at::date) as order_name,
                    sum(row_hash::decimal(20)) as rows_hash,
                    sum({hash_name}(customer_id, ordered_at, amount)::decimal(20)) as values_hash,
                    min(status) filter (where order_id is not null) as status
                from {rows}
                where coalesce(order_id, customer_id || ordered_at) is not null
                group by all
            ),

            shared as (
                select * from orders
                where order_name in (select order_name from orders group by 1 having count(*) > 1)
            ),

            repeats as (
                select
                    min(part_number) as first_part,
                    max(part_number) as last_part,
                    order_name,
                    count(distinct rows_hash) < count(*) or count(distinct status) > 1 as is_certain
                from shared
                group by order_name, values_hash
                having count(*) > 1
            )

        select first_part, last_part, order_name
        from repeats
        where is_certain or (select count(*) from repeats) >= greatest(
            {_ENOUGH_ORDERS}, {_NEARLY_ALL} * (select count(distinct order_name) from shared)
        )
        order by all
        limit 3
        """


def overlap_error(
    source: Source, overlaps: Sequence[Sequence[Any]], label: Callable[[Any], str]
) -> InputError:
    first, last, _ = overlaps[0]
    examples = [name for *files, name in overlaps if files == [first, last]]
    return InputError(
        f"{label(first)} and {label(last)} overlap: both hold "
        f"orders such as {listed(examples)}, which would count twice. Remove them from one "
        f"file, or narrow {source.option('path')}."
    )
