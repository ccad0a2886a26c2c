-- depends_on: {{ ref("int_seg__accepted_input") }}
with
    order_rows as (
        select customer_id, order_date, amount, is_refund
        from {{ ref("int_seg__order_rows") }}
        where
            exclusion is null
            and order_date <= (select max(as_of_date) from {{ ref("int_seg__as_of_dates") }})
            and {{ seg_forecast_days() }} > 0
    )

select
    customer_id,
    {{ seg_forecast_draw("customer_id") }} as draw,
    order_date,
    cast(sum(amount) as decimal(18, 4)) as amount,
    bool_or(not is_refund) as has_order
from order_rows
group by customer_id, order_date
