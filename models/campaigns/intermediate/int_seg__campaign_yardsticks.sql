-- How each segment behaved in the backtest, for each day, and everyone in a row without a segment.
{{ seg_view() }}
{% set days = seg_setting("seg_backtest_days") or 1 %}

with
    customers as (
        select
            segment,
            {{ seg_spending_pace() }} as pace,
            has_returned,
            {{ seg_as_double("later_revenue") }} as revenue
        from {{ ref("int_seg__backtest_outcomes") }}
    ),

    segments as (
        select
            segment,
            {{ seg_as_double("count(*)") }} as customer_count,
            {{ seg_as_double("count(case when has_returned then 1 end)") }} as buyer_count,
            -- What is left once revenue is adjusted for past spend, as a campaign's will be.
            var_pop(revenue) - coalesce(
                power(covar_pop(revenue, pace), 2) / nullif(var_pop(pace), 0), 0
            ) as variance,
            -- A customer's variance grows faster than their spend, and slower than its square.
            avg(power(pace, 1.5)) as scale
        from customers
        group by rollup (segment)
    )

select
    segment,
    - ln(1 - (buyer_count + 0.5) / (customer_count + 1)) / {{ days }} as daily_purchase_rate,
    case
        when variance > 0 and scale > 0 and (buyer_count >= 5 or segment is null)
        then variance / scale / {{ days }}
    end as variance_factor
from segments
where customer_count > 0
