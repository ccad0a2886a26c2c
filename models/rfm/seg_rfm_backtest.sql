with
    dates as (
        select
            max(case when is_backtest then as_of_date end) as scored_date,
            max(as_of_date) as end_date
        from {{ ref("int_seg__as_of_dates") }}
    ),

    scores as (
        select *
        from {{ ref("int_seg__rfm_scores") }}
        where as_of_date = (select scored_date from dates)
    ),

    afterwards as (
        select customer_id, bool_or(not is_refund) as has_returned, sum(amount) as revenue
        from {{ ref("int_seg__order_rows") }}
        inner join dates on order_date > dates.scored_date and order_date <= dates.end_date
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
        from scores
        left join afterwards on scores.customer_id = afterwards.customer_id
        group by scores.segment, scores.as_of_date
    ),

    rates as (
        select
            *,
            cast(returning_count as {{ seg_type("double") }}) / customer_count as return_rate,
            cast(sum(returning_count) over () as {{ seg_type("double") }})
            / sum(customer_count) over () as overall_rate,
            -- The square of the normal distribution's 97.5th percentile, for each customer.
            {{ seg_as_double("3.841458820694124") }} / customer_count as weight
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
    cast(later_revenue as {{ seg_type("double") }}) / customer_count as later_revenue_per_customer,
    case when returning_count >= 10 then return_rate / overall_rate end as lift
from intervals
order by return_rate desc, segment
