with
    buyers as (
        select is_backtest, customer_id, draw, repeat_count > 0 as is_repeat
        from {{ ref("int_seg__forecast_buyers") }}
    ),

    -- Repeat buyers may be few and are what there is to learn from, so they are sampled apart.
    shares as (
        select is_backtest, is_repeat, least(1, 2e4 / count(*)) as share
        from buyers
        group by is_backtest, is_repeat
    ),

    sampled as (
        select buyers.is_backtest, buyers.customer_id, dates.forecast_date, 1 / share as weight
        from buyers
        inner join shares using (is_backtest, is_repeat)
        inner join {{ ref("int_seg__forecast_dates") }} as dates using (is_backtest)
        where draw <= dates.buyer_share * share
    ),

    -- The forecast's own date, and six earlier ones whose outcomes were all known by then.
    snapshots as (
        select
            snapshot,
            case
                when snapshot = 0 then 0 else {{ seg_forecast_days() }} + 30 * (snapshot - 1)
            end as days_before
        from (values (0), (1), (2), (3), (4), (5), (6)) as numbers(snapshot)
    ),

    customer_days as (
        select
            customer_days.*,
            is_backtest,
            weight,
            snapshot,
            forecast_date - days_before as summary_date
        from {{ ref("int_seg__customer_days") }} as customer_days
        inner join
            sampled
            on customer_days.customer_id = sampled.customer_id
            and order_date <= forecast_date
        cross join snapshots
    ),

    summaries as ({{ seg_buyer_summaries("customer_days", "is_backtest, snapshot, weight") }})

select *
from summaries
