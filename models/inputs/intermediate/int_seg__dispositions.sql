-- Every input row with its disposition on the as-of date.
{{ config(materialized="view") }}

with
    today as (select * from {{ ref("int_seg__as_of_dates") }} where age = 0),

    customers as (select customer_id from {{ ref("int_seg__rfm_metrics") }} where age = 0)

select
    order_rows.*,
    case
        when order_rows.exclusion is not null
        then order_rows.exclusion
        -- There is no as-of date when every usable row lies in the future.
        when today.as_of_date is null or order_rows.order_date > today.as_of_date
        then 'after_as_of_date'
        when order_rows.order_date < today.first_date
        then 'before_lookback'
        when order_rows.amount < 0 and customers.customer_id is null
        then 'refund_only'
        else 'counted'
    end as disposition
from {{ ref("int_seg__order_rows") }} as order_rows
left join today on true
left join customers on order_rows.customer_id = customers.customer_id
