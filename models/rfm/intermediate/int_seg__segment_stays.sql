with
    customers as (select * from {{ ref("seg_rfm_customers") }}),

    moves as (select * from {{ ref("int_seg__segment_moves") }}),

    history_start as (
        select min(as_of_date) as as_of_date from {{ ref("int_seg__as_of_dates") }} where is_history
    )

select
    customers.customer_id,
    coalesce(max(moves.to_date), min(history_start.as_of_date)) as segment_since,
    {{
        seg_min_by(
            "moves.from_segment",
            "case when moves.from_segment <> customers.segment then "
            ~ seg_days_between("moves.to_date", "customers.as_of_date")
            ~ " end",
        )
    }} as previous_segment
from customers
cross join history_start
left join moves on customers.customer_id = moves.customer_id
group by customers.customer_id
