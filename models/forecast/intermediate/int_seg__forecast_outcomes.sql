with
    scores as (
        select *
        from {{ seg_forecast_scores() }} as scores
        where is_backtest and purchase_probability is not null
    ),

    buyers as (select * from {{ ref("int_seg__forecast_buyers") }} where is_backtest),

    segments as (
        select customer_id, segment from {{ ref("int_seg__rfm_scores") }} where is_forecast_backtest
    )

select
    scores.customer_id,
    buyers.draw,
    segments.segment,
    buyers.spend,
    scores.purchase_probability,
    scores.expected_revenue,
    case when buyers.later_purchases > 0 then 1 else 0 end as bought,
    buyers.later_revenue
from scores
inner join buyers on scores.customer_id = buyers.customer_id
-- Someone whose purchases are all older than seg_lookback_days has no segment.
left join segments on scores.customer_id = segments.customer_id
