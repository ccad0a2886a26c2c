-- Warns when a segment's share of customers has doubled or halved since the last period end, and
-- moved by over five points. Below 200 customers, chance alone does that.
{{ config(severity="warn") }}

with
    latest as (
        select *
        from {{ ref("seg_rfm_transitions") }}
        where to_date = (select max(to_date) from {{ ref("seg_rfm_transitions") }})
    ),

    counts as (
        select from_segment as segment, customer_count as earlier, 0 as later
        from latest
        union all
        select to_segment, 0, customer_count
        from latest
    ),

    shares as (
        select
            segment,
            sum(earlier) / nullif(sum(sum(earlier)) over (), 0) as earlier_share,
            sum(later) / nullif(sum(sum(later)) over (), 0) as later_share,
            sum(sum(earlier)) over () as earlier_total
        from counts
        where segment is not null
        group by segment
    )

select segment, earlier_share, later_share
from shares
where
    earlier_total >= 200
    and abs(later_share - earlier_share) > 0.05
    and greatest(earlier_share, later_share) >= 2 * least(earlier_share, later_share)
