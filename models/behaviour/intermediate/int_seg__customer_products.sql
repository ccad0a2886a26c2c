-- What each customer spent on each product, over the rows that count.
-- Empty where the input names no products.
with
    lines as (
        {% if seg_splits_orders() %}select * from {{ ref("int_seg__split_orders") }}
        {% else %}
            select customer_id, product, amount, not is_refund as is_purchase
            from {{ ref("int_seg__dispositions") }}
            where {{ seg_has_products() }} and disposition = 'counted'
        {% endif %}
    )

select
    customer_id,
    coalesce(product, '(unknown)') as product,
    cast(sum(amount) as decimal(18, 4)) as revenue,
    bool_or(is_purchase) as is_buyer
from lines
group by customer_id, coalesce(product, '(unknown)')
