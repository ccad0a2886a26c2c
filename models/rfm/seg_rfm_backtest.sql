with
    segments as (
        select
            segment,
            as_of_date,
            count(*) as customer_count,
            count(case when has_returned then 1 end) as returning_count,
            cast(sum(later_revenue) as decimal(38, 4)) as later_revenue
        from {{ ref("int_seg__backtest_outcomes") }}
        group by segment, as_of_date
    ),

    rates as (
        select
            *,
            {{ seg_as_double("returning_count") }} / customer_count as return_rate,
            {{ seg_as_double("sum(returning_count) over ()") }}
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
    {{ seg_as_double("later_revenue") }} / customer_count as later_revenue_per_customer,
    case when returning_count >= 10 then return_rate / overall_rate end as lift
from intervals
order by return_rate desc, segment
