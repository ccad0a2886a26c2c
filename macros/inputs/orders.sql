{# The columns of an order table: each one's kind, and the other names that it is picked up by. #}
{% macro seg_order_keys() %}
    {{
        return(
            {
                "customer_id": {"kind": "id", "required": true},
                "order_date": {"kind": "timestamp", "required": true},
                "amount": {"kind": "money"},
                "quantity": {"kind": "factor", "required": true},
                "unit_price": {"kind": "factor", "required": true},
                "order_id": {"kind": "id"},
                "product": {"kind": "text"},
                "status": {
                    "kind": "text",
                    "aliases": [
                        "order status",
                        "financial status",
                        "post status",
                        "payment status",
                    ],
                },
                "currency": {"kind": "text", "aliases": ["order currency", "currency code"]},
                "refunded_amount": {
                    "kind": "money",
                    "aliases": ["amount refunded", "total refunded"],
                },
                "cancelled_at": {"kind": "text", "aliases": ["canceled at"]},
                "order_count": {
                    "kind": "number",
                    "aliases": ["number of orders", "total orders", "orders count"],
                },
            }
        )
    }}
{% endmacro %}

{% macro seg_orders_rule() %}
    {% set columns = {} %}
    {% for key, column in seg_order_keys().items() %}
        {% do columns.update(
            {key: {"kind": "text", "words": [] if column.required else [false]}}
        ) %}
    {% endfor %}
    {% set keys = dict(
        seg_source_keys(),
        columns={"kind": "keys", "keys": columns, "default": {}},
        attributes={"kind": "names", "default": []},
        amount_per={"words": ["row", "order"]},
    ) %}
    {{ return({"kind": "keys", "keys": keys, "also": seg_check_orders}) }}
{% endmacro %}

{% macro seg_check_orders(name, orders) %}
    {{ seg_check_source(name, orders) }}
    {% if var("seg_olist", none) is not none %}
        {{ seg_refuse(name, "be left out when seg_olist is set", var(name)) }}
    {% endif %}
{% endmacro %}

{# The amount is used where it exists, unless the user has mapped both its factors. Beside an
order's total, they only say how to split it among the products. #}
{% macro seg_order_input() %}
    {% set orders = seg_setting("seg_orders") or {"columns": {}, "attributes": []} %}
    {% set mapped = orders.columns %}
    {% set splits = orders.amount_per == "order" and mapped.product %}
    {% set multiplies = not splits and (
        mapped.amount is false or (mapped.quantity and mapped.unit_price)
    ) %}

    {% set columns = {} %}
    {% for key, column in seg_order_keys().items() %}
        {% set is_factor = column.kind == "factor" %}
        {% set is_stand_in = is_factor and not multiplies and not splits %}
        {% set is_used = not (
            mapped[key] is false
            or (key == "amount" and multiplies)
            or (is_stand_in and mapped.amount)
            or (key == "product" and not mapped.product)
        ) %}
        {% set is_total = splits and key == "amount" %}
        {% set is_weight = splits and is_factor %}
        {% set is_required = is_total or (column.required is true and not is_weight) %}
        {% do columns.update(
            {
                key: {
                    "source": (mapped[key] or key) if is_used else none,
                    "kind": column.kind,
                    "required": is_used and (is_required or mapped[key] is string),
                    "aliases": (
                        column.get("aliases", []) if is_used and not mapped[key] else []
                    ),
                    "unless": "amount" if is_stand_in else none,
                    "setting": "seg_orders.columns." ~ ("amount" if is_stand_in else key),
                }
            }
        ) %}
    {% endfor %}
    {% do columns.update(seg_attribute_columns("seg_orders", orders.attributes)) %}
    {{ return(seg_input("seg_orders", orders, columns)) }}
{% endmacro %}
