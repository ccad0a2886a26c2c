-- Every date to score: the as-of date, the period ends before it, and the backtest's date. A table
-- of totals does not say what held on an earlier date.
{% set history = seg_setting("seg_history") %}
{% set backtest_days = seg_setting("seg_backtest_days") %}
{% set forecast_days = (seg_setting("seg_forecast") or {}).get("days", 0) %}

with
    anchor as (
        select
            coalesce(
                cast({{ seg_text(seg_setting("seg_as_of_date")) }} as date), order_date
            ) as as_of_date,
            holds_totals
        from {{ ref("int_seg__last_order_day") }}
    ),

    ages as (
        select * from (values ({{ range(history["count"] + 1) | join("), (") }})) as ages(age)
    ),

    wanted as (
        select
            case
                when age = 0
                then as_of_date
                {% if history.every == "month" %}
                    else
                        cast(
                            date_trunc('month', as_of_date) - (age - 1) * interval '1' month as date
                        )
                        - 1
                {% else %} else cast(date_trunc('week', as_of_date) as date) + 6 - 7 * age
                {% endif %}
            end as as_of_date,
            age,
            not holds_totals as is_history,
            false as is_backtest,
            false as is_forecast_backtest
        from anchor
        cross join ages
        where age = 0 or not holds_totals
        union all
        select
            as_of_date - days, null, false, days = {{ backtest_days }}, days = {{ forecast_days }}
        from anchor
        cross join (values ({{ backtest_days }}), ({{ forecast_days }})) as backtests(days)
        where days > 0 and not holds_totals
    )

select
    as_of_date,
    coalesce(
        as_of_date - cast({{ seg_setting("seg_lookback_days") or "null" }} as int) + 1,
        date '0001-01-01'
    ) as first_date,
    -- Periods before the as-of date, which has age 0. Null for a date that only the backtest needs.
    min(age) as age,
    lag(as_of_date) over (partition by bool_or(is_history) order by as_of_date) as previous_date,
    -- Totals run along a timeline of neighbouring numbers: the history, or one other date.
    cast(row_number() over (order by min(age) is null, as_of_date) as int) as date_number,
    case
        when min(age) is null then {{ seg_days_between("date '0001-01-01'", "as_of_date") }} else 0
    end as timeline,
    bool_or(is_history) as is_history,
    bool_or(is_backtest) as is_backtest,
    bool_or(is_forecast_backtest) as is_forecast_backtest
from wanted
where as_of_date is not null
group by as_of_date
