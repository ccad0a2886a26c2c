{# Whether the input names products. Without them, no model does any work on products. #}
{% macro seg_has_products() %}
    {% set columns = (seg_setting("seg_orders") or {}).columns or {} %}
    {{ return(seg_order_source() in ["olist", "demo"] or columns.product is string) }}
{% endmacro %}

{# Whether the money is known only for whole orders, and has to be split over their products. #}
{% macro seg_splits_orders() %}
    {{
        return(
            seg_has_products()
            and (
                seg_order_source() != "orders" or seg_setting("seg_orders").amount_per == "order"
            )
        )
    }}
{% endmacro %}
