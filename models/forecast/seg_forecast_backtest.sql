with
    outcomes as (select * from {{ ref("int_seg__forecast_outcomes") }}),

    -- Segments have no order of their own, so each is ranked by its members' mean forecast.
    segments as (select segment, avg(expected_revenue) as merit from outcomes group by segment),

    rankings as (
        select 'forecast' as ranking, expected_revenue as merit, outcomes.*
        from outcomes
        union all
        select 'past_spend', cast(spend as double), outcomes.*
        from outcomes
        union all
        select 'segment', segments.merit, outcomes.*
        from outcomes
        inner join segments on outcomes.segment is not distinct from segments.segment
    ),

    -- Ties are broken by lot. An id would favour the oldest customers.
    tenths as (
        select
            *,
            ntile(10) over (partition by ranking order by merit desc, draw, customer_id) as decile
        from rankings
    ),

    totals as (
        select
            ranking,
            cast(decile as int) as decile,
            count(*) as customer_count,
            sum(purchase_probability) as expected_buyers,
            cast(sum(bought) as bigint) as actual_buyers,
            sum(expected_revenue) as expected_revenue,
            cast(sum(later_revenue) as decimal(38, 4)) as actual_revenue
        from tenths
        group by ranking, decile
    )

select
    *,
    case
        when sum(actual_revenue) over (partition by ranking) > 0
        then cast(actual_revenue as double) / sum(actual_revenue) over (partition by ranking)
    end as revenue_share
from totals
order by ranking, decile
