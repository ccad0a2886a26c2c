-- Files of a glob that hold the same orders, which would count twice. A later export may have
-- changed a status or a row number, so rows are also compared by customer, time and amount alone.
{{ seg_view() }}

with
    lines as (
        select
            *,
            coalesce(
                order_id, customer_id || ' on ' || {{ seg_as_text("cast(ordered_at as date)") }}
            ) as order_name
        from {{ ref("stg_seg__orders") }}
        where file is not null
    ),

    orders as (
        select
            file,
            order_name,
            sum(cast(row_hash as decimal(20))) as rows_hash,
            sum(
                cast({{ seg_hash(["customer_id", "ordered_at", "amount"]) }} as decimal(20))
            ) as values_hash,
            min(status) filter (where order_id is not null) as status
        from lines
        where order_name is not null
        group by file, order_name
    ),

    shared_names as (select order_name from orders group by order_name having count(*) > 1),

    repeats as (
        select
            min(file) as first_file,
            max(file) as last_file,
            order_name,
            count(distinct rows_hash) < count(*) or count(distinct status) > 1 as is_certain
        from orders
        where order_name in (select order_name from shared_names)
        group by order_name, values_hash
        having count(*) > 1
    )

select
    'error' as severity,
    2 as priority,
    first_file
    || ' and '
    || last_file
    || ' overlap: both hold orders such as "'
    || min(order_name)
    || '", which would count twice. Remove them from one file, or narrow seg_orders.path.'
    as message
from repeats
-- The halves of an order that is split between files may happen to hold equal amounts. That is no
-- accident once it is true of five orders, and of nearly all that are in two files.
where
    is_certain
    or (select count(*) from repeats) >= greatest(5, 0.9 * (select count(*) from shared_names))
group by first_file, last_file
