-- Recency, frequency and monetary value for each date to score, from the rows that count on it.
with
    counted as (
        select dates.as_of_date, dates.age, order_rows.*, order_rows.amount >= 0 as is_purchase
        from {{ ref("int_seg__order_rows") }} as order_rows
        inner join
            {{ ref("int_seg__as_of_dates") }} as dates
            on order_rows.order_date between dates.first_date and dates.as_of_date
        where order_rows.exclusion is null
    ),

    customers as (
        select
            as_of_date,
            age,
            customer_id,
            min(case when is_purchase then order_date end) as first_order_date,
            max(case when is_purchase then order_date end) as last_order_date,
            count(
                case when is_purchase and purchase_key is null then 1 end
            ) + count(distinct purchase_key) filter (
                where is_purchase and purchase_key is not null
            ) as frequency,
            cast(sum(amount) as decimal(18, 4)) as monetary
        from counted
        group by as_of_date, age, customer_id
    )

select *, {{ seg_days_between("last_order_date", "as_of_date") }} as recency_days
from customers
where last_order_date is not null
