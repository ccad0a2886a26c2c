-- Every input row, with its gaps filled from its order, and with the money that is its own.
{{ seg_view() }}
{% set slots = seg_order_attributes() | map(attribute="slot") | list %}
{% set repeats_totals = (seg_setting("seg_orders") or {}).amount_per == "order" %}

with
    lines as (select * from {{ ref("stg_seg__orders") }}),

    orders as (select * from {{ ref("int_seg__multi_line_orders") }}),

    filled as (
        select
            coalesce(lines.customer_id, orders.customer_id) as customer_id,
            lines.order_id,
            coalesce(lines.ordered_at, orders.ordered_at) as ordered_at,
            coalesce(lines.status, orders.status) as status,
            lines.is_cancelled or coalesce(orders.is_cancelled, false) as is_cancelled,
            lines.amount,
            -- Where an order has refund rows, they say it all.
            case
                when lines.amount < 0 or orders.has_own_refunds
                then 0
                else
                    coalesce(
                        {{ "orders.refunded_amount," if repeats_totals }} lines.refunded_amount, 0
                    )
            end as refunded_amount,
            lines.order_count,
            lines.product,
            lines.line_price,
            {% for slot in slots %} lines.{{ slot }}, {% endfor %}
            orders.order_id is not null as has_other_lines,
            coalesce(orders.has_own_refunds, false) as has_own_refunds,
            orders.largest_amount is not null as has_total
        from lines
        left join
            orders
            on lines.order_id = orders.order_id
            and coalesce(lines.customer_id, '') = orders.written_id
    ),

    marked as (
        select
            *,
            {% if repeats_totals %}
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
                            status nulls last,
                            product nulls last,
                            line_price nulls last
                            {% for slot in slots %}, {{ slot }} nulls last {% endfor %}
                    )
                    > 1
                )
            {% else %} false
            {% endif %} as is_further_line
        from filled
    )

select
    nullif(customer_id, '(erased)') as customer_id,
    order_id,
    ordered_at,
    cast(ordered_at as date) as order_date,
    status,
    cast(
        case when is_further_line then 0 else amount - refunded_amount end as decimal(18, 4)
    ) as amount,
    cast(
        case when is_further_line or amount is null then 0 else refunded_amount end as decimal(
            18, 4
        )
    ) as refunded_amount,
    coalesce(amount < 0, false) as is_refund,
    order_count,
    product,
    line_price,
    {% for slot in slots %}
        case when customer_id is distinct from '(erased)' then {{ slot }} end as {{ slot }},
    {% endfor %}
    has_other_lines,
    -- A refund belongs to the order whose id it has, or else to any of its customer's other orders.
    case when has_own_refunds then order_id else '' end as pool,
    case
        when customer_id = '(erased)'
        then 'erased'
        when is_further_line
        then 'order_line'
        when customer_id is null
        then 'missing_customer'
        when ordered_at is null
        then 'missing_date'
        when amount is null
        then 'missing_amount'
        when order_count < 1
        then 'no_orders'
        -- On a refund, such a status only says what the row is.
        when amount < 0 and {{ seg_says_paid_back("status") }}
        then null
        when is_cancelled or {{ seg_status_is_among("status", seg_excluded_statuses()) }}
        then 'excluded_status'
    end as exclusion
from marked
