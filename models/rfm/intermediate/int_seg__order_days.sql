-- The usable rows, added up for each order and day. With each order's previous purchase date, any
-- span of dates can count its distinct orders by a plain sum, which is several times faster.
{{ config(materialized="view") }}

with
    shared_lines as (
        select
            customer_id,
            purchase_key,
            order_date,
            sum(amount) as amount,
            bool_or(amount >= 0) as is_purchase
        from {{ ref("int_seg__order_rows") }}
        where exclusion is null and purchase_key is not null
        group by customer_id, purchase_key, order_date
    )

select
    customer_id,
    order_date,
    cast(amount as decimal(18, 4)) as amount,
    is_purchase,
    lag(order_date) over (
        partition by customer_id, purchase_key, is_purchase order by order_date
    ) as previous_date
from shared_lines
union all
select customer_id, order_date, amount, amount >= 0, null
from {{ ref("int_seg__order_rows") }}
where exclusion is null and purchase_key is null
