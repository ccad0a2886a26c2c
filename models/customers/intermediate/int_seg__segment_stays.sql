-- Each buyer's features, and since when they have been in their segment: by the change feed from
-- its first date on, and by the history before that.
{{ seg_view() }}

with
    customers as (select * from {{ ref("seg_customer_features") }}),

    history_moves as (select * from {{ ref("int_seg__segment_moves") }}),

    dates as (
        select
            max(as_of_date) as as_of_date,
            min(case when is_history then as_of_date end) as history_start
        from {{ ref("int_seg__as_of_dates") }}
    ),

    -- Today's rows are the pending ones, even in a run whose rows will not be kept.
    feed as (
        select *
        from {{ ref("int_seg__segment_log") }}
        where
            owner = {{ seg_text(seg_owner()) }}
            and (customer_id is null or reason is not null)
            and (pending_after is not null or changed_on < (select as_of_date from dates))
    ),

    feed_start as (select min(changed_on) as first_date from feed where customer_id is null),

    moves as (
        select customer_id, changed_on, from_segment
        from feed
        where reason is not null
        union all
        select customer_id, least(to_date, first_date), from_segment
        from history_moves
        inner join feed_start on from_date < first_date
    ),

    latest_moves as (
        select
            moves.customer_id,
            max(changed_on) as segment_since,
            {{
                seg_min_by(
                    "from_segment",
                    "case when from_segment <> segment then "
                    ~ seg_days_between("changed_on", "as_of_date")
                    ~ " end",
                )
            }} as previous_segment
        from moves
        inner join
            (select * from {{ ref("seg_rfm_customers") }}) as scores
            on moves.customer_id = scores.customer_id
        group by moves.customer_id
    )

select
    customers.*,
    coalesce(
        segment_since, case when first_date < history_start then first_date else history_start end
    ) as segment_since,
    previous_segment
from customers
cross join dates
cross join feed_start
left join latest_moves on customers.customer_id = latest_moves.customer_id
