-- Every table is reduced to one row for each order before it is joined, so no join multiplies
-- money, and every join is a left join, so no order is lost.
-- depends_on: {{ ref("int_seg__olist_problems") }}
with
    payments as (
        select order_id, sum(payment_value) as amount
        from {{ ref("stg_seg__olist_payments") }}
        group by order_id
    ),

    ranked_payments as (
        select
            order_id,
            payment_type,
            row_number() over (
                partition by order_id order by payment_value desc nulls last, payment_sequential
            ) as place
        from {{ ref("stg_seg__olist_payments") }}
    ),

    ranked_items as (
        select
            order_id,
            product_id,
            seller_id,
            row_number() over (
                partition by order_id order by price desc nulls last, order_item_id
            ) as place
        from {{ ref("stg_seg__olist_items") }}
    ),

    ranked_reviews as (
        select
            order_id,
            review_score,
            row_number() over (
                partition by order_id order by review_creation_date desc nulls last, review_id
            ) as place
        from {{ ref("stg_seg__olist_reviews") }}
    ),

    main_payments as (select * from ranked_payments where place = 1),
    main_items as (select * from ranked_items where place = 1),
    latest_reviews as (select * from ranked_reviews where place = 1),

    -- The median, because some of a postal code's points lie on other continents.
    positions as (
        select zip_code, median(geolocation_lat) as latitude, median(geolocation_lng) as longitude
        from {{ ref("stg_seg__olist_geolocation") }}
        group by zip_code
    )

select
    customers.customer_unique_id as customer_id,
    orders.order_id,
    orders.order_purchase_timestamp as ordered_at,
    cast(
        case when payments.order_id is null then 0 else payments.amount end as decimal(18, 4)
    ) as amount,
    orders.order_status as status,
    customers.customer_city,
    customers.customer_state,
    positions.latitude,
    positions.longitude,
    coalesce(
        categories.product_category_name_english, products.product_category_name
    ) as product_category,
    sellers.seller_state,
    main_payments.payment_type,
    latest_reviews.review_score
from {{ ref("stg_seg__olist_orders") }} as orders
left join
    {{ ref("stg_seg__olist_customers") }} as customers on orders.customer_id = customers.customer_id
left join payments on orders.order_id = payments.order_id
left join main_payments on orders.order_id = main_payments.order_id
left join main_items on orders.order_id = main_items.order_id
left join latest_reviews on orders.order_id = latest_reviews.order_id
left join positions on customers.zip_code = positions.zip_code
left join
    {{ ref("stg_seg__olist_products") }} as products on main_items.product_id = products.product_id
left join {{ ref("stg_seg__olist_sellers") }} as sellers on main_items.seller_id = sellers.seller_id
left join
    {{ ref("stg_seg__olist_categories") }} as categories
    on products.product_category_name = categories.product_category_name
