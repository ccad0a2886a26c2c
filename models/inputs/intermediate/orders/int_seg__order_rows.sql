-- Every input row, with the reason to leave it out that holds on any as-of date, if there is one.
-- Money is taken off once: a refund is left out where its purchase is already left out or reduced.
{% set slots = seg_order_attributes() | map(attribute="slot") | list %}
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
    "product",
    "line_price",
] + slots %}

with
    refunds as (
        select * from {{ ref("int_seg__order_lines") }} where is_refund and exclusion is null
    ),

    pools as (
        select
            customer_id,
            pool,
            min(order_date) as first_date,
            sum(taken_off) as taken_off,
            pool <> '' and not bool_or(is_counted) as is_wholly_excluded
        from {{ ref("int_seg__refunded_purchases") }}
        group by customer_id, pool
    ),

    exact_sizes as (
        select distinct customer_id, pool, taken_off as size
        from {{ ref("int_seg__refunded_purchases") }}
    ),

    -- Shipping or a fee can make a refund differ from its purchase, here by up to a quarter.
    candidates as (
        select
            refunds.*,
            pools.taken_off,
            pools.is_wholly_excluded,
            case
                when order_date >= pools.first_date and - amount <= 1.25 * pools.taken_off
                then - amount
            end as size,
            exact_sizes.size is not null as is_exact,
            refunds.pool <> '' or {{ seg_says_paid_back("status") }} as is_marked
        from refunds
        left join pools on refunds.customer_id = pools.customer_id and refunds.pool = pools.pool
        left join
            exact_sizes
            on refunds.customer_id = exact_sizes.customer_id
            and refunds.pool = exact_sizes.pool
            and - refunds.amount = exact_sizes.size
    ),

    -- The likeliest refunds use a pool up first. Others must together come near it.
    offsets as (
        select
            *,
            is_wholly_excluded
            or (
                sum(size) over in_turn < taken_off + size
                and sum(size) over in_turn <= 1.25 * taken_off
                and (
                    is_exact
                    or is_marked
                    or sum(size) over (partition by customer_id, pool) >= 0.75 * taken_off
                )
                and size is not null
            ) as is_offset
        from candidates
        window
            in_turn as (
                partition by customer_id, pool
                order by is_exact desc, is_marked desc, ordered_at, amount, order_id nulls last
                rows unbounded preceding
            )
    ),

    settled as (
        select {{ columns | join(", ") }}, has_other_lines, exclusion
        from {{ ref("int_seg__order_lines") }}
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
