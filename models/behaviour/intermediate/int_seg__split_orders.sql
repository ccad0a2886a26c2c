-- Each order's counted money, split over its products by their prices, or else equally by line.
{{ seg_view() }}
{{ config(enabled=seg_splits_orders()) }}

with
    order_rows as (
        select customer_id, order_id, product, line_price, amount, is_refund, disposition
        from {{ ref("int_seg__dispositions") }}
    ),

    orders as (
        select
            customer_id,
            order_id,
            cast(
                sum(case when disposition = 'counted' then amount end) as decimal(18, 4)
            ) as amount,
            bool_or(disposition = 'counted' and not is_refund) as is_purchase,
            bool_and(is_refund or disposition = 'order_line') as is_credit_note
        from order_rows
        where order_id is not null
        group by customer_id, order_id
        having bool_or(disposition = 'counted')
    ),

    lines as (
        {% if seg_order_source() == "orders" %}
            select orders.*, order_rows.product, order_rows.line_price
            from orders
            inner join
                order_rows
                on orders.customer_id = order_rows.customer_id
                and orders.order_id = order_rows.order_id
            where orders.is_credit_note or not order_rows.is_refund
        {% else %}
            with items as (select * from {{ ref("int_seg__olist_items") }})
            select orders.*, items.product, items.line_price
            from orders
            left join items on orders.order_id = items.order_id
        {% endif %}
    ),

    -- A discount line weighs nothing, so the discount falls on all of the order's goods.
    baskets as (
        select
            customer_id,
            order_id,
            amount,
            is_purchase,
            {{ seg_sortable("product") }} as product,
            sum(
                case when is_credit_note or line_price > 0 then abs(line_price) else 0 end
            ) as price,
            count(line_price) = count(*) as is_priced,
            count(*) as line_count
        from lines
        group by customer_id, order_id, amount, is_purchase, product
    ),

    weighed as (
        select
            *,
            case
                when
                    bool_and(is_priced) over (partition by customer_id, order_id)
                    and max(price) over (partition by customer_id, order_id) > 0
                then cast(price as decimal(28, 4))
                else line_count
            end as weight
        from baskets
    ),

    running as (
        select
            *,
            sum(weight) over (
                partition by customer_id, order_id
                order by product nulls last
                rows unbounded preceding
            ) as weight_so_far,
            sum(weight) over (partition by customer_id, order_id) as order_weight
        from weighed
    ),

    -- The running total is rounded and not each part, so the parts add up exactly. Engines round
    -- a division of decimals differently, and one of doubles alike.
    rounded as (
        select
            *,
            case
                when weight_so_far = order_weight
                then amount
                else
                    0.0001 * cast(
                        floor(
                            {{ seg_as_double("amount") }}
                            * 10000
                            * (
                                {{ seg_as_double("weight_so_far") }}
                                / {{ seg_as_double("order_weight") }}
                            )
                            + 0.5
                        ) as bigint
                    )
            end as amount_so_far
        from running
    )

select
    customer_id,
    product,
    cast(
        amount_so_far - coalesce(
            lag(amount_so_far) over (
                partition by customer_id, order_id order by product nulls last
            ),
            0
        ) as decimal(18, 4)
    ) as amount,
    is_purchase
from rounded
union all
select customer_id, product, amount, not is_refund
from order_rows
where order_id is null and disposition = 'counted'
