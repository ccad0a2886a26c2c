-- The usable rows, added up for each order and day. With each order's previous purchase date, any
-- span of dates can count its distinct orders by a plain sum, which is several times faster.
{{ seg_view() }}

with
    shared_lines as (
        select
            customer_id,
            purchase_key,
            order_date,
            sum(amount) as amount,
            bool_or(not is_refund) as is_purchase,
            cast(
                coalesce(sum(case when not is_refund then order_count end), 1) as bigint
            ) as order_count
        from {{ ref("int_seg__order_rows") }}
        where exclusion is null and purchase_key is not null
        group by customer_id, purchase_key, order_date
    )

select
    customer_id,
    order_date,
    cast(amount as decimal(18, 4)) as amount,
    is_purchase,
    order_count,
    lag(order_date) over (
        partition by customer_id, purchase_key, is_purchase order by order_date
    ) as previous_day
from shared_lines
union all
select customer_id, order_date, amount, not is_refund, coalesce(order_count, 1), null
from {{ ref("int_seg__order_rows") }}
where exclusion is null and purchase_key is null
