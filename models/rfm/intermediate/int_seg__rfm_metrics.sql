-- Recency, frequency and monetary value for each date to score, from the rows that count on it.
-- depends_on: {{ ref("int_seg__accepted_input") }}
with
    order_days as (select * from {{ ref("int_seg__order_days") }}),

    dates as (select * from {{ ref("int_seg__as_of_dates") }}),

    customers as (
        select
            as_of_date,
            age,
            customer_id,
            min(case when is_purchase then order_date end) as first_order_date,
            max(case when is_purchase then order_date end) as last_order_date,
            cast(
                sum(
                    case
                        when is_purchase and coalesce(previous_day < first_date, true)
                        then order_count
                    end
                ) as bigint
            ) as frequency,
            cast(sum(amount) as decimal(18, 4)) as monetary
        from order_days
        inner join dates on order_days.order_date between dates.first_date and dates.as_of_date
        group by as_of_date, age, customer_id
    )

select *, {{ seg_days_between("last_order_date", "as_of_date") }} as recency_days
from customers
where last_order_date is not null
