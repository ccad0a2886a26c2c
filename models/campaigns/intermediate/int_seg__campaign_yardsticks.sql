-- How each segment behaved in the backtest, for each day, and everyone in a row without a segment.
with
    dates as (
        select
            max(case when is_backtest then as_of_date end) as scored_date,
            max(as_of_date) as end_date
        from {{ ref("int_seg__as_of_dates") }}
    ),

    scores as (
        select customer_id, segment, {{ seg_spending_pace() }} as pace
        from {{ ref("int_seg__rfm_scores") }}
        where as_of_date = (select scored_date from dates)
    ),

    afterwards as (
        select customer_id, bool_or(not is_refund) as has_bought, sum(amount) as revenue
        from {{ ref("int_seg__order_rows") }}
        inner join dates on order_date > dates.scored_date and order_date <= dates.end_date
        where exclusion is null
        group by customer_id
    ),

    customers as (
        select segment, pace, has_bought, {{ seg_as_double("coalesce(revenue, 0)") }} as revenue
        from scores
        left join afterwards on scores.customer_id = afterwards.customer_id
    ),

    segments as (
        select
            segment,
            {{ seg_as_double("count(*)") }} as customer_count,
            {{ seg_as_double("count(case when has_bought then 1 end)") }} as buyer_count,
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
    - ln(1 - (buyer_count + 0.5) / (customer_count + 1))
    / {{ seg_days_between("scored_date", "end_date") }} as daily_purchase_rate,
    case
        when variance > 0 and scale > 0 and (buyer_count >= 5 or segment is null)
        then variance / scale / {{ seg_days_between("scored_date", "end_date") }}
    end as variance_factor
from segments
cross join dates
where customer_count > 0
