-- Each customer's scores on the backtest's date, and what they did from then to the as-of date.
{{ seg_view() }}

with
    dates as (
        select
            max(case when is_backtest then as_of_date end) as scored_date,
            max(as_of_date) as end_date
        from {{ ref("int_seg__as_of_dates") }}
    ),

    scores as (select * from {{ ref("int_seg__rfm_scores") }} where is_backtest),

    afterwards as (
        select customer_id, bool_or(not is_refund) as has_returned, sum(amount) as revenue
        from {{ ref("int_seg__order_rows") }}
        inner join dates on order_date > dates.scored_date and order_date <= dates.end_date
        where exclusion is null
        group by customer_id
    )

select
    scores.*,
    coalesce(afterwards.has_returned, false) as has_returned,
    coalesce(afterwards.revenue, 0) as later_revenue
from scores
left join afterwards on scores.customer_id = afterwards.customer_id
