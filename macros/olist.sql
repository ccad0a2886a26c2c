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
