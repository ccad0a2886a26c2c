-- Every table is reduced to one row for each order before it is joined, so no join multiplies
-- money, and every join is a left join, so no order is lost.
{{ seg_view() }}
{{ config(enabled=seg_order_source() in ["olist", "demo"]) }}

with
    {% for name, input in seg_olist_inputs().items() if name not in ["items", "products", "categories"] %}
        input_{{ name }} as (select * from {{ seg_rows(seg_open(input)) }} as typed),
    {% endfor %}

    -- row_hash covers the whole input row, so only exact duplicates are dropped.
    orders as (
        select distinct order_id, customer_id, order_status, order_purchase_timestamp, row_hash
        from input_orders
    ),

    payments as (
        select distinct order_id, payment_sequential, payment_type, payment_value, row_hash
        from input_payments
    ),

    points as (
        select distinct geolocation_zip_code_prefix, geolocation_lat, geolocation_lng, row_hash
        from input_geolocation
    ),

    customers as (
        select distinct
            customer_id, customer_unique_id, customer_zip_code_prefix, customer_city, customer_state
        from input_customers
    ),

    sellers as (select distinct seller_id, seller_state from input_sellers),

    totals as (select order_id, sum(payment_value) as amount from payments group by order_id),

    main_payments as (
        {{ seg_first_of_order("payments", "payment_value desc nulls last, payment_sequential") }}
    ),

    main_items as (
        {{
            seg_first_of_order(
                ref("int_seg__olist_items"), "line_price desc nulls last, order_item_id"
            )
        }}
    ),

    latest_reviews as (
        {{ seg_first_of_order("input_reviews", "review_creation_date desc nulls last, review_id") }}
    ),

    -- The median, because some of a postal code's points lie on other continents.
    positions as (
        select
            trim(leading '0' from geolocation_zip_code_prefix) as zip_code,
            percentile_cont(0.5) within group (order by geolocation_lat) as latitude,
            percentile_cont(0.5) within group (order by geolocation_lng) as longitude
        from points
        group by trim(leading '0' from geolocation_zip_code_prefix)
    )

select
    customers.customer_unique_id as customer_id,
    orders.order_id,
    orders.order_purchase_timestamp as order_date,
    cast(
        case when totals.order_id is null then 0 else totals.amount end as decimal(18, 4)
    ) as amount,
    orders.order_status as status,
    -- In the order in which seg_order_attributes() names them.
    customers.customer_city as attribute_1,
    customers.customer_state as attribute_2,
    positions.latitude as attribute_3,
    positions.longitude as attribute_4,
    main_items.product as attribute_5,
    sellers.seller_state as attribute_6,
    main_payments.payment_type as attribute_7,
    cast(latest_reviews.review_score as int) as attribute_8,
    -- The columns of an order table that Olist lacks, as typed nulls.
    absent.*
from orders
left join customers on orders.customer_id = customers.customer_id
left join totals on orders.order_id = totals.order_id
left join main_payments on orders.order_id = main_payments.order_id
left join main_items on orders.order_id = main_items.order_id
left join latest_reviews on orders.order_id = latest_reviews.order_id
left join
    positions on trim(leading '0' from customers.customer_zip_code_prefix) = positions.zip_code
left join sellers on main_items.seller_id = sellers.seller_id
left join
    (
        {{
            seg_no_rows(
                {
                    "quantity": "int",
                    "unit_price": "int",
                    "refunded_amount": "decimal(18, 4)",
                    "cancelled_at": "string",
                    "currency": "string",
                    "product": "string",
                    "file": "string",
                    "row_hash": "bigint",
                }
            )
        }}
    ) as absent
    on true
