"""Finds files of a glob that hold the same orders, which would then count twice."""

from collections.abc import Mapping

from dbt_segmentation.errors import InputError
from dbt_segmentation.reader.names import listed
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
    overlaps = table.connection.execute(
        f"""
        with
            orders as (
                select
                    part_number,
                    coalesce(order_id, customer_id || ' on ' || ordered_at::date) as order_name,
                    sum(row_hash) as rows_hash,
                    sum(hash(customer_id, ordered_at, amount)) as values_hash,
                    min(status) filter (order_id is not null) as status
                from (select part_number, {columns} from ({table.sql}))
                where order_name is not null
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
    ).fetchall()
    if overlaps:
        first, last, _ = overlaps[0]
        examples = [name for *files, name in overlaps if files == [first, last]]
        raise InputError(
            f"{table.parts[first].label} and {table.parts[last].label} overlap: both hold "
            f"orders such as {listed(examples)}, which would count twice. Remove them from one "
            f"file, or narrow {table.source.option('path')}."
        )
