-- Every input row with its disposition on the as-of date.
{{ seg_view() }}

with
    order_rows as (select * from {{ ref("int_seg__order_rows") }}),

    today as (select * from {{ ref("int_seg__as_of_dates") }} where age = 0),

    without_purchases as (
        select customer_id
        from {{ ref("int_seg__order_rows") }}
        inner join today on order_date between today.first_date and today.as_of_date
        where
            exclusion is null
            and customer_id
            in (select customer_id from {{ ref("int_seg__order_rows") }} where is_refund)
        group by customer_id
        having bool_and(is_refund)
    )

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
        when without_purchases.customer_id is not null
        then 'refund_only'
        else 'counted'
    end as disposition
from order_rows
left join today on true
left join without_purchases on order_rows.customer_id = without_purchases.customer_id
