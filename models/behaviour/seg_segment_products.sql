with
    customers as (select customer_id, segment, monetary from {{ ref("seg_rfm_customers") }}),

    products as (select * from {{ ref("int_seg__customer_products") }}),

    spending as (
        {% if seg_has_products() %}
            select customers.segment, products.product, products.revenue, products.is_buyer
            from products
            inner join customers on products.customer_id = customers.customer_id
        {% else %}
            select
                segment,
                {{ seg_as_text("'(unknown)'") }} as product,
                monetary as revenue,
                true as is_buyer
            from customers
        {% endif %}
    ),

    segments as (
        select segment, count(*) as customer_count, sum(count(*)) over () as all_customers
        from {{ ref("seg_rfm_customers") }}
        group by segment
    ),

    pairs as (
        select
            segment,
            product,
            count(case when is_buyer then 1 end) as buyer_count,
            cast(sum(revenue) as decimal(38, 4)) as revenue
        from spending
        group by segment, product
    ),

    shares as (
        select
            pairs.*,
            {{ seg_as_double("buyer_count") }} / segments.customer_count as buyer_share,
            {{ seg_as_double("sum(buyer_count) over (partition by product)") }}
            / {{ seg_as_double("segments.all_customers") }} as overall_share
        from pairs
        inner join segments on pairs.segment = segments.segment
    )

select
    segment,
    product,
    buyer_count,
    revenue,
    buyer_share,
    case when buyer_count >= 10 then buyer_share / overall_share end as lift
from shares
order by segment, revenue desc, product
