-- Stored state. Each date that was built has a head row, and a row for each customer whose segment
-- or purchases differed from the date before, so a customer's latest row says how they last stood.
-- Every run adds today's rows, but they count only in a whole build that does not go back in time.
{% set settled = seg_settled(
    {
        "changed_on": "date",
        "settings": "string",
        "customer_id": "string",
        "from_segment": "string",
        "to_segment": "string",
        "reason": "string",
        "last_order_date": "date",
        "frequency": "bigint",
    },
    "changed_on",
) %}
{% set own_rows = settled ~ " as settled where owner = " ~ seg_text(seg_owner()) %}

with
    customers as (select * from {{ ref("seg_rfm_customers") }}),

    heads as (select changed_on, settings from {{ own_rows }} and customer_id is null),

    dates as (
        select
            as_of_date,
            (select min(changed_on) from heads) as first_date,
            (select max(changed_on) from heads where changed_on < as_of_date) as previous_date,
            {{ seg_is_whole_build() }}
            and as_of_date >= coalesce((select max(changed_on) from heads), as_of_date) as counts,
            (
                select
                    md5(
                        {{ seg_text(seg_scoring_settings()) }}
                        || {{ seg_list_texts(seg_sortable("rfm_score || segment")) }}
                    )
                from {{ ref("int_seg__segment_codes") }}
            ) as settings
        from {{ ref("int_seg__as_of_dates") }}
        where age = 0
    ),

    -- The first date's rows, which are the most, need no grouping.
    latest_dates as (
        select customer_id, max(changed_on) as changed_on
        from
            {{ own_rows }}
            and changed_on > (select first_date from dates)
            and changed_on < (select as_of_date from dates)
        group by customer_id
    ),

    earlier as (
        select logged.*
        from (select * from {{ own_rows }} and to_segment is not null) as logged
        left join latest_dates on logged.customer_id = latest_dates.customer_id
        where
            logged.changed_on = coalesce(latest_dates.changed_on, logged.changed_on)
            and logged.changed_on < (select as_of_date from dates)
    ),

    differences as (
        select
            coalesce(customers.customer_id, earlier.customer_id) as customer_id,
            earlier.to_segment as from_segment,
            customers.segment as to_segment,
            customers.last_order_date,
            customers.frequency,
            earlier.customer_id is null
            or customers.last_order_date > earlier.last_order_date
            or customers.frequency > earlier.frequency as has_more_purchases
        from customers
        full outer join earlier on customers.customer_id = earlier.customer_id
        where
            customers.segment is distinct from earlier.to_segment
            or customers.last_order_date <> earlier.last_order_date
            or customers.frequency <> earlier.frequency
    )

select *
from {{ settled }} as settled
union all
select {{ seg_pending_columns("counts") }}, as_of_date, settings, null, null, null, null, null, null
from dates
union all
select
    {{ seg_pending_columns("counts") }},
    as_of_date,
    null,
    customer_id,
    from_segment,
    to_segment,
    -- Other settings can bring in old purchases. Otherwise, an old purchase is one that came late.
    case
        when previous_date is null or from_segment = to_segment
        then null
        when last_order_date > previous_date
        then 'purchase'
        when dates.settings <> heads.settings
        then 'settings'
        when has_more_purchases
        then 'purchase'
        else 'time'
    end,
    last_order_date,
    frequency
from differences
cross join dates
left join heads on dates.previous_date = heads.changed_on
