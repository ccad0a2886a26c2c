-- What the lines of an order agree on, for orders that have several.
{% set is_excluded = seg_is_among("status", seg_setting("seg_excluded_statuses")) %}

with
    -- Finding these first keeps the costlier summary away from orders of one line.
    repeated_ids as (
        select order_id
        from {{ ref("stg_seg__orders") }}
        where can_share_order_id and order_id is not null
        group by order_id
        having count(*) > 1
    )

select
    order_id,
    case when min(customer_id) = max(customer_id) then min(customer_id) end as customer_id,
    case
        when cast(min(ordered_at) as date) = cast(max(ordered_at) as date) then min(ordered_at)
    end as ordered_at,
    case when min(status) = max(status) then min(status) end as status,
    count(*) filter (where amount >= 0) as purchase_count,
    count(*) filter (where amount >= 0 and {{ is_excluded }}) as excluded_purchase_count,
    min(nullif(amount, 0)) as smallest_amount,
    max(nullif(amount, 0)) as largest_amount
from {{ ref("stg_seg__orders") }}
where can_share_order_id and order_id in (select order_id from repeated_ids)
group by order_id
