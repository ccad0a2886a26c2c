{# The nine Olist tables, each with the columns that identify a row. #}
{% macro seg_olist_keys() %}
    {{
        return(
            {
                "customers": ["customer_id"],
                "orders": ["order_id"],
                "payments": ["order_id", "payment_sequential"],
                "items": ["order_id", "order_item_id"],
                "reviews": ["review_id", "order_id"],
                "products": ["product_id"],
                "sellers": ["seller_id"],
                "geolocation": [],
                "categories": ["product_category_name"],
            }
        )
    }}
{% endmacro %}

{# A query for the row of each order that comes first in an ordering. #}
{% macro seg_first_of_order(relation, ordering) %}
    select *
    from
        (
            select *, row_number() over (partition by order_id order by {{ ordering }}) as place
            from {{ relation }}
        ) as ranked
    where place = 1
{% endmacro %}
