-- What the purchases of an order agree on, for orders of several lines. Stores may share order
-- numbers, so an order is a number and a customer. Its lines fill gaps only if they share a day.
{% set is_one_day = (
    "coalesce(cast(min(purchased_at) as date) = cast(max(purchased_at) as date), true)"
) %}

with
    -- Finding these first keeps the costlier summary away from orders of one line.
    repeated_ids as (
        select order_id
        from {{ ref("stg_seg__orders") }}
        where order_id is not null
        group by order_id
        having count(*) > 1
    ),

    lines as (
        select
            order_id,
            customer_id,
            is_guest,
            amount,
            refunded_amount,
            is_cancelled,
            coalesce(amount < 0, false) as is_refund,
            case when coalesce(amount, 0) >= 0 then ordered_at end as purchased_at,
            case when coalesce(amount, 0) >= 0 then status end as status
        from {{ ref("stg_seg__orders") }}
        where order_id in (select order_id from repeated_ids)
    ),

    -- The one buyer of an order in which some line names nobody.
    owners as (
        select order_id, min(customer_id) as customer_id
        from lines
        where order_id in (select order_id from lines where customer_id is null)
        group by order_id
        having
            min(customer_id) = max(customer_id)
            and not bool_or(is_guest and not is_refund)
            and {{ is_one_day }}
    ),

    orders as (
        select
            lines.order_id,
            coalesce(lines.customer_id, owners.customer_id) as customer_id,
            bool_or(owners.order_id is not null) as has_unnamed_lines,
            case when {{ is_one_day }} then min(purchased_at) end as ordered_at,
            case when {{ is_one_day }} and min(status) = max(status) then min(status) end as status,
            {{ is_one_day }} and bool_or(is_cancelled and not is_refund) as is_cancelled,
            bool_or(is_refund) and not bool_and(is_refund) as has_own_refunds,
            max(refunded_amount) as refunded_amount,
            count(refunded_amount) > 1
            and min(refunded_amount) = max(refunded_amount) as repeats_refund,
            min(nullif(amount, 0)) as smallest_amount,
            max(nullif(amount, 0)) as largest_amount
        from lines
        left join owners on lines.order_id = owners.order_id
        group by lines.order_id, coalesce(lines.customer_id, owners.customer_id)
        having count(*) > 1
    )

-- A row for each way in which an order's lines name their customer.
select *, coalesce(customer_id, '') as written_id
from orders
union all
select *, ''
from orders
where has_unnamed_lines
