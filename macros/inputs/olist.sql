{# The nine Olist tables: each one's name, the columns that identify a row, and the others to take.
A kind that ends in a question mark is a column that may be absent. #}
{% macro seg_olist_tables() %}
    {{
        return(
            {
                "customers": [
                    "olist_customers_dataset",
                    {"customer_id": "id"},
                    {
                        "customer_unique_id": "id",
                        "customer_zip_code_prefix": "id?",
                        "customer_city": "text?",
                        "customer_state": "text?",
                    },
                ],
                "orders": [
                    "olist_orders_dataset",
                    {"order_id": "id"},
                    {
                        "customer_id": "id",
                        "order_status": "text",
                        "order_purchase_timestamp": "timestamp",
                    },
                ],
                "payments": [
                    "olist_order_payments_dataset",
                    {"order_id": "id", "payment_sequential": "number"},
                    {"payment_type": "text?", "payment_value": "money"},
                ],
                "items": [
                    "olist_order_items_dataset",
                    {"order_id": "id", "order_item_id": "number"},
                    {"product_id": "id", "seller_id": "id", "price": "money"},
                ],
                "reviews": [
                    "olist_order_reviews_dataset",
                    {"review_id": "id", "order_id": "id"},
                    {"review_score": "number", "review_creation_date": "timestamp?"},
                ],
                "products": [
                    "olist_products_dataset",
                    {"product_id": "id"},
                    {"product_category_name": "text"},
                ],
                "sellers": [
                    "olist_sellers_dataset",
                    {"seller_id": "id"},
                    {"seller_state": "text"},
                ],
                "geolocation": [
                    "olist_geolocation_dataset",
                    {},
                    {
                        "geolocation_zip_code_prefix": "id",
                        "geolocation_lat": "number",
                        "geolocation_lng": "number",
                    },
                ],
                "categories": [
                    "product_category_name_translation",
                    {"product_category_name": "text"},
                    {"product_category_name_english": "text"},
                ],
            }
        )
    }}
{% endmacro %}

{% macro seg_olist_inputs() %}
    {% set olist = seg_setting("seg_olist") or {} %}
    {% set inputs = {} %}
    {% for name, (table, keys, others) in seg_olist_tables().items() %}
        {% set columns = {} %}
        {% for column, kind in dict(keys, **others).items() %}
            {% do columns.update(
                {
                    column: {
                        "source": column,
                        "kind": kind.rstrip("?"),
                        "required": "?" not in kind,
                    }
                }
            ) %}
        {% endfor %}
        {% do inputs.update(
            {
                name: {
                    "setting": "seg_olist",
                    "table": table,
                    "source": (
                        {"table": olist.schema ~ "." ~ table}
                        if olist.schema
                        else {"path": olist.path ~ "/" ~ table}
                    ),
                    "reader": (
                        "raw_seg__olist_" ~ name
                        if not olist.schema or olist.parse_text
                        else none
                    ),
                    "is_optional": name not in ["customers", "orders", "payments"],
                    "keys": keys | list,
                    "columns": columns,
                }
            }
        ) %}
    {% endfor %}
    {{ return(inputs) }}
{% endmacro %}

{% macro seg_check_olist(name, olist) %}
    {{ seg_check_one_of(name, olist, ["path", "schema"]) }}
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
