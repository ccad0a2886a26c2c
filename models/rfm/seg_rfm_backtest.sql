-- depends_on: {{ ref("int_seg__accepted_input") }}
with
    dates as (
        select
            max(case when is_backtest then as_of_date end) as scored_date,
            max(as_of_date) as end_date
        from {{ ref("int_seg__as_of_dates") }}
    ),

    afterwards as (
        select customer_id, bool_or(amount >= 0) as has_returned, sum(amount) as revenue
        from {{ ref("int_seg__order_rows") }} as order_rows
        inner join
            dates
            on order_rows.order_date > dates.scored_date
            and order_rows.order_date <= dates.end_date
        where exclusion is null
        group by customer_id
    ),

    segments as (
        select
            scores.segment,
            scores.as_of_date,
            count(*) as customer_count,
            count(case when afterwards.has_returned then 1 end) as returning_count,
            cast(coalesce(sum(afterwards.revenue), 0) as decimal(38, 4)) as later_revenue
        from {{ ref("int_seg__rfm_scores") }} as scores
        left join afterwards on scores.customer_id = afterwards.customer_id
        where scores.is_backtest
        group by scores.segment, scores.as_of_date
    ),

    rates as (
        select
            *,
            cast(returning_count as double) / customer_count as return_rate,
            cast(sum(returning_count) over () as double)
            / sum(customer_count) over () as overall_rate,
            -- The square of the normal distribution's 97.5th percentile, for each customer.
            3.841458820694124e0 / customer_count as weight
        from segments
    ),

    -- Wilson's 95% interval, which holds for small segments and for rates near 0 or 1.
    intervals as (
        select
            *,
            (return_rate + weight / 2) / (1 + weight) as centre,
            sqrt(weight * return_rate * (1 - return_rate) + weight * weight / 4)
            / (1 + weight) as margin
        from rates
    )

select
    segment,
    as_of_date,
    customer_count,
    returning_count,
    return_rate,
    greatest(0, least(centre - margin, return_rate)) as return_rate_low,
    least(1, greatest(centre + margin, return_rate)) as return_rate_high,
    later_revenue,
    cast(later_revenue as double) / customer_count as later_revenue_per_customer,
    case when returning_count >= 10 then return_rate / overall_rate end as lift
from intervals
order by return_rate desc, segment
