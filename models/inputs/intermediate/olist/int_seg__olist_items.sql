{{ seg_view() }}
{{ config(enabled=seg_order_source() in ["olist", "demo"]) }}
{% set inputs = seg_olist_inputs() %}

with
    -- row_hash covers the whole input row, so only exact duplicates are dropped.
    items as (select distinct * from {{ seg_rows(seg_open(inputs["items"])) }} as typed),

    products as (
        select distinct product_id, product_category_name
        from {{ seg_rows(seg_open(inputs.products)) }} as typed
    ),

    categories as (
        select distinct product_category_name, product_category_name_english
        from {{ seg_rows(seg_open(inputs.categories)) }} as typed
    )

select
    items.order_id,
    items.order_item_id,
    items.seller_id,
    {{
        seg_sortable(
            "coalesce(categories.product_category_name_english, products.product_category_name)"
        )
    }} as product,
    items.price as line_price
from items
left join products on items.product_id = products.product_id
left join categories on products.product_category_name = categories.product_category_name
