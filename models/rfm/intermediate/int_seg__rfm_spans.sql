-- Each customer's running totals, with the range of dates on which they hold and the totals before
-- them. A customer without a purchase in the lookback has a frequency of 0.
-- depends_on: {{ ref("int_seg__accepted_input") }}
with
    changes as (
        select
            customer_id,
            timeline,
            date_number,
            cast(sum(order_count) as bigint) as order_count,
            cast(sum(amount) as decimal(18, 4)) as amount,
            min(entering_date) as first_entering,
            max(entering_date) as last_entering,
            min(leaving_date) as first_leaving
        from {{ ref("int_seg__rfm_changes") }}
        group by customer_id, timeline, date_number
    ),

    totals as (
        select
            *,
            lead(date_number) over in_turn as next_number,
            {% if seg_setting("seg_lookback_days") %}
                min(first_leaving) over (
                    partition by customer_id, timeline
                    order by date_number
                    rows between 1 following and unbounded following
                )
            {% else %} min(first_entering) over so_far
            {% endif %} as first_order_date,
            max(last_entering) over until_now as previous_order_date,
            cast(sum(order_count) over so_far as bigint) as frequency,
            cast(sum(amount) over so_far as decimal(18, 4)) as monetary
        from changes
        window
            in_turn as (partition by customer_id, timeline order by date_number),
            so_far as (
                partition by customer_id, timeline order by date_number rows unbounded preceding
            ),
            until_now as (
                partition by customer_id, timeline
                order by date_number
                rows between unbounded preceding and 1 preceding
            )
    ),

    timelines as (
        select timeline, max(date_number) as last_number
        from {{ ref("int_seg__as_of_dates") }}
        group by timeline
    ),

    own_groups as (
        {% if seg_setting("seg_score_by") %}select * from {{ ref("int_seg__score_groups") }}
        {% else %}{{ seg_no_rows({"customer_id": "string", "own_group": "string"}) }}
        {% endif %}
    )

select
    totals.customer_id,
    coalesce(own_groups.own_group, '') as own_group,
    date_number as first_number,
    coalesce(next_number - 1, last_number) as last_number,
    first_order_date,
    coalesce(last_entering, previous_order_date) as last_order_date,
    frequency,
    monetary,
    previous_order_date,
    frequency - order_count as previous_frequency,
    cast(monetary - amount as decimal(18, 4)) as previous_monetary
from totals
inner join timelines on totals.timeline = timelines.timeline
left join own_groups on totals.customer_id = own_groups.customer_id
where date_number <= last_number
