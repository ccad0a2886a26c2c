{% set days = seg_forecast_days() %}
with
    fits as (
        select *
        from {{ ref("int_seg__forecast_dates") }} as dates
        inner join {{ seg_forecast_fits() }} as fits using (is_backtest)
    ),

    top_tenths as (
        select
            max(case when ranking = 'forecast' then revenue_share end) as by_forecast,
            max(case when ranking = 'past_spend' then revenue_share end) as by_spend,
            max(case when ranking = 'segment' then revenue_share end) as by_segment
        from {{ ref("seg_forecast_backtest") }}
        where decile = 1
    )

select
    today.forecast_date as as_of_date,
    cast({{ days }} as int) as forecast_days,
    today.parameters is not null as is_fitted,
    today.parameters,
    case when backtest.parameters is not null then backtest.forecast_date end as backtest_date,
    customer_count,
    auc,
    brier_skill,
    revenue_error,
    case
        when today.parameters is null
        then
            'There is no forecast, because '
            || coalesce(today.problem, 'there are no orders')
            || '.'
        else
            -- A sentence with a null in it drops out.
            concat_ws(
                ' ',
                case
                    when backtest.parameters is null
                    then
                        'The forecast is untested, so take it as a rough guide. None could be made'
                        || ' from the orders known {{ days }} days earlier, because '
                        || coalesce(backtest.problem, 'there were none')
                        || '.'
                    when backtest.buyer_share < 1
                    then
                        'It was tested on the last {{ days }} days, with a sample of the customers.'
                    else 'It was tested on the last {{ days }} days.'
                end,
                case
                    when buyer_count < 50
                    then
                        'Only '
                        || cast(buyer_count as string)
                        || ' bought again, too few for a firm verdict.'
                end,
                'It had ' || case
                    when auc < 0.55
                    then 'no'
                    when auc < 0.65
                    then 'little'
                    when auc < 0.8
                    then 'useful'
                    else 'great'
                end
                || ' skill at telling who would buy: it ranked a buyer above a non-buyer '
                || {{ seg_forecast_percent("auc") }}
                || ' of the time, where chance gives 50%.',
                case
                    when brier_skill < 0.01
                    then
                        'Its probabilities were '
                        || case when brier_skill > 0 then 'barely' else 'no' end
                        || ' better than one figure for everyone.'
                end,
                'Its top tenth brought '
                || {{ seg_forecast_percent("by_forecast") }}
                || ' of the revenue, against '
                || {{ seg_forecast_percent("by_spend") }}
                || ' by past spend and '
                || {{ seg_forecast_percent("by_segment") }}
                || ' by segment.',
                'Its total revenue was ' || case
                    when abs(revenue_error) > 0.25
                    then 'far too '
                    when abs(revenue_error) > 0.1
                    then 'too '
                    else 'a little '
                end
                || case when revenue_error < 0 then 'low' else 'high' end
                || ', by '
                || {{ seg_forecast_percent("abs(revenue_error)") }}
                || case
                    when abs(revenue_error) > 0.25 then ', so do not budget on it.' else '.'
                end,
                case
                    when today.history_days < 730
                    then 'With under two years of orders it knows no seasons, such as Christmas.'
                end,
                case
                    when today.history_days < 365
                    then 'The figure for a year reaches further ahead than the orders reach back.'
                end
            )
    end as note
from {{ ref("int_seg__forecast_accuracy") }} as accuracy
cross join top_tenths
left join fits as today on not today.is_backtest
left join fits as backtest on backtest.is_backtest
where {{ days }} > 0
