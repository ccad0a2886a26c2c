-- Every input row, with the reason to leave it out that holds on any as-of date, if there is one.
-- Money is taken off once: a refund is left out where its purchase is, or has been reduced,
-- already.
{% set slots = seg_attributes() | map(attribute="slot") | list %}
{% set columns = [
    "customer_id",
    "order_id",
    "ordered_at",
    "order_date",
    "status",
    "amount",
    "refunded_amount",
    "is_refund",
    "order_count",
] + slots %}

with
    -- A refund belongs to the order whose id it has, or else to any of its customer's other orders.
    lines as (
        select *, case when has_own_refunds then order_id else '' end as pool
        from {{ ref("int_seg__order_lines") }}
    ),

    refunds as (select * from lines where is_refund and exclusion is null),

    orders as (
        select
            customer_id,
            pool,
            min(order_date) as order_date,
            sum(amount + refunded_amount) as total,
            sum(refunded_amount + case when exclusion is null then 0 else amount end) as taken_off,
            bool_or(exclusion is null) as is_counted,
            bool_or(refunded_amount > 0 or {{ seg_says_paid_back("status") }}) as is_paid_back
        from lines
        where
            not is_refund
            and coalesce(exclusion, 'excluded_status') = 'excluded_status'
            and customer_id in (select customer_id from refunds)
        group by customer_id, pool, order_id, case when order_id is null then order_date end
    ),

    sizes as (select distinct customer_id, - amount as size from refunds),

    counted_sizes as (select distinct customer_id, total as size from orders where is_counted),

    -- A cancelled order may never have been paid. It explains only a refund that nothing else fits.
    explanations as (
        select orders.*
        from orders
        left join sizes on orders.customer_id = sizes.customer_id and orders.taken_off = sizes.size
        left join
            counted_sizes
            on orders.customer_id = counted_sizes.customer_id
            and orders.taken_off = counted_sizes.size
        where
            pool <> ''
            or (
                taken_off > 0
                and (is_paid_back or (sizes.size is not null and counted_sizes.size is null))
            )
    ),

    pools as (
        select
            customer_id,
            pool,
            min(order_date) as first_date,
            sum(taken_off) as taken_off,
            pool <> '' and not bool_or(is_counted) as is_wholly_excluded
        from explanations
        group by customer_id, pool
    ),

    exact_sizes as (select distinct customer_id, pool, taken_off as size from explanations),

    -- The likeliest refunds use up a pool first. One that is older or larger is none of its
    -- business.
    offsets as (
        select
            refunds.*,
            pools.is_wholly_excluded
            or (
                refunds.order_date >= pools.first_date
                and - amount <= pools.taken_off
                and sum(
                    case
                        when refunds.order_date >= pools.first_date and - amount <= pools.taken_off
                        then - amount
                    end
                ) over (
                    partition by refunds.customer_id, refunds.pool
                    order by
                        exact_sizes.size is null,
                        not {{ seg_says_paid_back("status") }},
                        ordered_at,
                        amount,
                        order_id nulls last
                    rows unbounded preceding
                )
                <= pools.taken_off
            ) as is_offset
        from refunds
        left join pools on refunds.customer_id = pools.customer_id and refunds.pool = pools.pool
        left join
            exact_sizes
            on refunds.customer_id = exact_sizes.customer_id
            and refunds.pool = exact_sizes.pool
            and - refunds.amount = exact_sizes.size
    ),

    settled as (
        select {{ columns | join(", ") }}, has_other_lines, exclusion
        from lines
        where not is_refund or exclusion is not null
        union all
        select
            {{ columns | join(", ") }},
            has_other_lines,
            case when is_offset then 'excluded_status' end
        from offsets
    )

select
    {{ columns | join(", ") }},
    -- Rows that share this key are one purchase. An order of one line needs none, which spares
    -- most shops a costly grouping.
    case
        when order_id is null or {{ seg_setting("seg_frequency") == "days" }}
        then {{ seg_as_text("order_date") }}
        when has_other_lines
        then '#' || order_id
    end as purchase_key,
    exclusion
from settled
