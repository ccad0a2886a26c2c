-- Every date to score: the as-of date, the period ends before it, and the backtest's date.
{% set history = seg_setting("seg_history") %}
{% set backtest_days = seg_setting("seg_backtest_days") %}
{% set today = run_started_at.astimezone(
    modules.pytz.timezone(seg_setting("seg_time_zone"))
).date() %}

with
    anchor as (
        select
            coalesce(
                cast({{ seg_text(seg_setting("seg_as_of_date")) }} as date), max(order_date)
            ) as as_of_date
        from {{ ref("int_seg__order_rows") }}
        where exclusion is null and order_date <= date '{{ today }}'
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
                    else last_day(as_of_date - age * interval '1' month)
                {% else %} else cast(date_trunc('week', as_of_date) as date) + 6 - 7 * age
                {% endif %}
            end as as_of_date,
            age,
            false as is_backtest
        from anchor
        cross join ages
        union all
        select as_of_date - {{ backtest_days }}, null, true
        from anchor
        where {{ backtest_days }} > 0
    )

select
    as_of_date,
    coalesce(
        as_of_date - cast({{ seg_setting("seg_lookback_days") or "null" }} as int) + 1,
        date '0001-01-01'
    ) as first_date,
    -- Periods before the as-of date, which has age 0. Null for a date that only the backtest needs.
    min(age) as age,
    bool_or(is_backtest) as is_backtest
from wanted
where as_of_date is not null
group by as_of_date
