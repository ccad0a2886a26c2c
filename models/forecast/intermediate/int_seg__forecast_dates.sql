{% set days = seg_forecast_days() or 1 %}
with
    customer_days as (select * from {{ ref("int_seg__customer_days") }} where has_order),

    dates as (
        select as_of_date as forecast_date, is_forecast_backtest as is_backtest
        from {{ ref("int_seg__as_of_dates") }}
        where age = 0 or is_forecast_backtest
    ),

    shop_days as (
        select order_date, count(case when amount > 0 then 1 end) as purchases
        from customer_days
        group by order_date
    ),

    aged as (
        select *, {{ seg_days_between("order_date", "forecast_date") }} as age_days
        from dates
        inner join shop_days on order_date <= forecast_date
    ),

    -- Each of the last two years opens with the days of the calendar that the forecast is for.
    paces as (
        select
            forecast_date,
            is_backtest,
            max(age_days) + 1 as history_days,
            sum(case when age_days between 0 and 364 then purchases else 0 end) / 365 as last_year,
            sum(case when age_days between 365 and 729 then purchases else 0 end)
            / 365 as year_before,
            sum(case when age_days between 365 - {{ days }} and 364 then purchases else 0 end)
            / {{ days }} as last_opening,
            sum(case when age_days between 730 - {{ days }} and 729 then purchases else 0 end)
            / {{ days }} as opening_before
        from aged
        group by forecast_date, is_backtest
    ),

    -- In a growing shop a year opens below its own mean with no season at all.
    trends as (
        select
            *,
            case
                when
                    history_days >= 730
                    and {{ days }} < 365
                    and least(last_year, year_before) * 365 >= 100
                then power(last_year / year_before, ({{ days }} - 365) / 730e0)
            end as trend
        from paces
    ),

    seasons as (
        select
            *,
            coalesce(last_opening / nullif(last_year * trend, 0), 1) as last_season,
            coalesce(opening_before / nullif(year_before * trend, 0), 1) as season_before
        from trends
    ),

    backtested as (
        select count(distinct customer_id) as buyer_count
        from customer_days
        inner join dates on is_backtest and order_date <= forecast_date
    )

select
    forecast_date,
    is_backtest,
    {{ days }} as forecast_days,
    history_days,
    holds_totals,
    -- A season counts only as far as both years show it: the median of their figures and 1.
    greatest(
        least(last_season, season_before), least(greatest(last_season, season_before), 1), 0.1e0
    ) as season,
    -- Everyone gets a forecast. A million buyers are enough to test it on.
    case when is_backtest and buyer_count > 1e6 then 1e6 / buyer_count else 1e0 end as buyer_share
from seasons
cross join backtested
cross join {{ ref("int_seg__last_order_day") }}
