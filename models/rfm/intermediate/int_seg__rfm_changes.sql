-- How each customer's totals change on each date to score: orders enter on the first date after
-- them, and under a lookback they leave again.
{{ seg_view() }}

with
    order_days as (select * from {{ ref("int_seg__order_days") }}),

    dates as (select * from {{ ref("int_seg__as_of_dates") }}),

    calendar as (
        select order_date, timeline, min(date_number) as enters, max(date_number) + 1 as leaves
        from (select distinct order_date from {{ ref("int_seg__order_rows") }}) as days
        inner join dates on order_date between dates.first_date and dates.as_of_date
        group by order_date, timeline
    ),

    stays as (
        select
            customer_id,
            calendar.timeline,
            calendar.enters,
            calendar.leaves,
            -- An order that spans several days counts on one of them at a time.
            greatest(calendar.enters, coalesce(earlier.leaves, 0)) as counts_from,
            case when is_purchase then order_count else 0 end as order_count,
            case when is_purchase then order_days.order_date end as purchase_date,
            amount
        from order_days
        inner join calendar on order_days.order_date = calendar.order_date
        left join
            calendar as earlier
            on order_days.previous_day = earlier.order_date
            and calendar.timeline = earlier.timeline
    )

{% if seg_setting("seg_lookback_days") %}
    select
        customer_id,
        timeline,
        enters as date_number,
        0 as order_count,
        amount,
        purchase_date as entering_date,
        cast(null as date) as leaving_date
    from stays
    union all
    select customer_id, timeline, counts_from, order_count, 0, null, null
    from stays
    union all
    select customer_id, timeline, leaves, - order_count, - amount, null, purchase_date
    from stays
{% else %}
    select
        customer_id,
        timeline,
        enters as date_number,
        case when counts_from = enters then order_count else 0 end as order_count,
        amount,
        purchase_date as entering_date,
        cast(null as date) as leaving_date
    from stays
{% endif %}
