-- Every input row, with the reason to leave it out that holds on any as-of date, if there is one.
{% set slots = seg_attributes() | map(attribute="slot") | list %}
{% set holds_totals = (seg_setting("seg_orders") or {}).amount_per == "order" %}

with
    filled as (
        select
            coalesce(lines.customer_id, orders.customer_id) as customer_id,
            lines.order_id,
            coalesce(lines.ordered_at, orders.ordered_at) as ordered_at,
            coalesce(lines.status, orders.status) as status,
            lines.amount,
            {% for slot in slots %} lines.{{ slot }}, {% endfor %}
            orders.order_id is not null as has_other_lines,
            orders.largest_amount is not null as has_total,
            -- Where all lines agree on a status, the purchases share the refund's.
            coalesce(
                orders.purchase_count > 0
                and (
                    orders.excluded_purchase_count = orders.purchase_count
                    or orders.status is not null
                ),
                false
            ) as has_excluded_purchases
        from {{ ref("stg_seg__orders") }} as lines
        left join
            {{ ref("int_seg__multi_line_orders") }} as orders on lines.order_id = orders.order_id
    ),

    marked as (
        select
            *,
            {% if holds_totals %}
                has_other_lines
                and (
                    (has_total and coalesce(amount, 0) = 0)
                    or row_number() over (
                        partition by
                            customer_id,
                            order_id,
                            coalesce(amount, 0),
                            case when amount < 0 then cast(ordered_at as date) end
                        order by
                            amount nulls last,
                            ordered_at nulls last,
                            status nulls last
                            {% for slot in slots %}, {{ slot }} nulls last {% endfor %}
                    )
                    > 1
                )
            {% else %} false
            {% endif %} as is_further_line
        from filled
    )

select
    customer_id,
    order_id,
    ordered_at,
    cast(ordered_at as date) as order_date,
    status,
    cast(case when is_further_line then 0 else amount end as decimal(18, 4)) as amount,
    {% for slot in slots %} {{ slot }}, {% endfor %}
    -- Rows that share this key are one purchase. An order of one line needs none, which spares
    -- most shops a costly grouping.
    case
        when order_id is null or {{ seg_setting("seg_frequency") == "days" }}
        then cast(cast(ordered_at as date) as string)
        when has_other_lines
        then '#' || order_id
    end as purchase_key,
    case
        when is_further_line
        then 'order_line'
        when customer_id is null
        then 'missing_customer'
        when ordered_at is null
        then 'missing_date'
        when amount is null
        then 'missing_amount'
        when amount < 0 and status = 'refunded' and not has_excluded_purchases
        then null
        when {{ seg_is_among("status", seg_setting("seg_excluded_statuses")) }}
        then 'excluded_status'
    end as exclusion
from marked
