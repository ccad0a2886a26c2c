-- The shop's latest day, not after today, once a few stray rows far past the rest are set aside.
{% set today = run_started_at.astimezone(
    modules.pytz.timezone(seg_setting("seg_time_zone"))
).date() %}

with
    days as (
        select
            order_date,
            count(*) as row_count,
            bool_or(order_count is not null) as holds_totals,
            lag(order_date) over (order by order_date) as day_before
        from {{ ref("int_seg__order_rows") }}
        where exclusion is null and order_date <= date '{{ today }}'
        group by order_date
    ),

    gaps as (
        select
            *,
            {{ seg_days_between("day_before", "order_date") }} as gap_days,
            date_trunc('month', day_before) <> date_trunc('month', order_date) as starts_month
        from days
    ),

    sides as (
        select
            *,
            sum(row_count) over earlier as rows_before,
            sum(row_count) over () - sum(row_count) over earlier as rows_after,
            max(case when gap_days <= 366 then gap_days else 0 end) over earlier
            as longest_gap_days,
            1 + count(case when starts_month then 1 end) over earlier as month_count
        from gaps
        window earlier as (order by order_date rows between unbounded preceding and 1 preceding)
    ),

    -- A shop that has not sold through a whole year may be seasonal, and one that has just sold may
    -- have reopened, so they can pause for a year. Others pause about as long as they have before.
    breaks as (
        select day_before
        from sides
        where
            rows_after <= least(greatest(5, 0.005 * rows_before), 50, 0.1 * rows_before)
            and gap_days > greatest(
                1.5 * longest_gap_days,
                case
                    when month_count < 11 or order_date > date '{{ today }}' - 7 then 366 else 30
                end
            )
    )

select
    coalesce((select min(day_before) from breaks), max(order_date)) as order_date,
    coalesce(bool_or(holds_totals), false) as holds_totals
from days
