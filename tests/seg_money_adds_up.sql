-- The counted money is the same in every table that holds it.
with
    totals as (
        select coalesce(sum(amount), 0) as total
        from {{ ref("seg_reconciliation") }}
        where disposition = 'counted'
        union all
        select coalesce(sum(amount), 0)
        from {{ ref("seg_order_facts") }}
        union all
        select coalesce(sum(monetary), 0)
        from {{ ref("seg_customers") }}
        union all
        select coalesce(sum(revenue), 0)
        from {{ ref("seg_rfm_segments") }}
    )

select min(total) as lowest, max(total) as highest
from totals
having min(total) <> max(total)
