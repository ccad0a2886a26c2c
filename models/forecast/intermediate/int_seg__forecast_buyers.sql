with
    customer_days as (
        select customer_days.*, dates.is_backtest, dates.forecast_date as summary_date
        from {{ ref("int_seg__customer_days") }} as customer_days
        inner join {{ ref("int_seg__forecast_dates") }} as dates on draw <= dates.buyer_share
    ),

    buyers as ({{ seg_buyer_summaries("customer_days", "is_backtest") }})

select *
from buyers
