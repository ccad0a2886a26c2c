-- Scores and segments for each date to score. Today, the history and the backtest all read this.
{{ seg_view() }}

with
    spans as (select * from {{ ref("int_seg__rfm_spans") }} where frequency > 0),

    populations as (select * from {{ ref("int_seg__populations") }}),

    fences as (
        select
            population,
            max(low) filter (where metric = 'recency') as fewest_days,
            max(high) filter (where metric = 'recency') as most_days,
            max(low) filter (where metric = 'monetary') as least_money,
            max(high) filter (where metric = 'monetary') as most_money
        from {{ ref("int_seg__outlier_fences") }}
        group by population
    ),

    metrics as (
        select
            customer_id,
            population,
            as_of_date,
            age,
            is_history,
            is_backtest,
            is_forecast_backtest,
            score_group,
            first_order_date,
            last_order_date,
            {{ seg_days_between("last_order_date", "as_of_date") }} as recency_days,
            frequency,
            monetary
        from spans
        inner join populations on {{ seg_span_holds() }}
    ),

    scored as ({{ seg_scored("metrics") }})

select
    scored.*,
    coalesce(recency_days not between fewest_days and most_days, false)
    or coalesce(monetary not between least_money and most_money, false) as is_outlier
from scored
left join fences on scored.population = fences.population
