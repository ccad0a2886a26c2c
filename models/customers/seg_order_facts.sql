{{
    config(
        post_hook="{{ segmentation.seg_describe_attributes(segmentation.seg_order_attributes()) }}"
    )
}}
{% set attributes = seg_order_attributes() %}
{% set order_rows = seg_built_relation("int_seg__order_rows") %}
{% set kinds = seg_column_kinds(order_rows) if order_rows else {} %}

with
    customers as (select * from {{ ref("seg_rfm_customers") }}),

    -- Rows without an order id are one order for each customer and day. Further lines add no
    -- money, but may hold attributes.
    shared_lines as (
        select
            order_id,
            customer_id,
            coalesce(
                min(case when disposition = 'counted' and not is_refund then ordered_at end),
                min(case when disposition = 'counted' then ordered_at end)
            ) as ordered_at,
            cast(sum(amount) as decimal(18, 4)) as amount,
            count(*) as line_count,
            bool_and(is_refund or disposition = 'order_line') as is_refund
            {% for attribute in attributes %}
                ,
                {{ seg_agreed(attribute.slot, kinds.get(attribute.slot)) }} as {{ attribute.slot }}
            {% endfor %}
        from {{ ref("int_seg__dispositions") }}
        where disposition in ('counted', 'order_line') and purchase_key is not null
        group by customer_id, order_id, case when order_id is null then order_date end
        having bool_or(disposition = 'counted')
    ),

    -- An order of one line needs no grouping.
    orders as (
        select *
        from shared_lines
        union all
        select
            order_id,
            customer_id,
            ordered_at,
            amount,
            1,
            is_refund
            {% for attribute in attributes %}, {{ attribute.slot }} {% endfor %}
        from {{ ref("int_seg__dispositions") }}
        where disposition = 'counted' and purchase_key is null
    )

select
    orders.order_id,
    orders.customer_id,
    cast(orders.ordered_at as date) as order_date,
    orders.ordered_at,
    orders.amount,
    orders.line_count,
    orders.is_refund,
    customers.segment
    {% for attribute in attributes %}
        , orders.{{ attribute.slot }} as {{ attribute.column }}
    {% endfor %}
from orders
inner join customers on orders.customer_id = customers.customer_id
