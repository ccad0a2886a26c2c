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

{# The amount is used where it exists, unless the user has mapped both its factors. #}
{% macro seg_order_input() %}
    {% set orders = seg_setting("seg_orders") %}
    {% set mapped = orders.columns %}
    {% set multiplies = mapped.amount is false or (mapped.quantity and mapped.unit_price) %}
    {% set unused = (
        ["amount"] if multiplies else ["quantity", "unit_price"] if mapped.amount else []
    ) %}

    {% set columns = {} %}
    {% for key, column in seg_order_keys().items() %}
        {% set is_used = key not in unused and mapped[key] is not false %}
        {% set is_stand_in = column.kind == "factor" and not multiplies %}
        {% do columns.update(
            {
                key: {
                    "source": (mapped[key] or key) if is_used else none,
                    "kind": column.kind,
                    "required": is_used
                    and (column.required is true or mapped[key] is string),
                    "aliases": (
                        column.get("aliases", []) if is_used and not mapped[key] else []
                    ),
                    "unless": "amount" if is_stand_in else none,
                    "setting": "seg_orders.columns." ~ ("amount" if is_stand_in else key),
                }
            }
        ) %}
    {% endfor %}
    {% for name in orders.attributes %}
        {% do columns.update(
            {
                "attribute_"
                ~ loop.index: {
                    "source": name,
                    "kind": "as_is",
                    "required": true,
                    "setting": "seg_orders.attributes",
                }
            }
        ) %}
    {% endfor %}
    {% set reader = "raw_seg__orders" if seg_needs_reader(orders) else none %}
    {{ return({"setting": "seg_orders", "source": orders, "reader": reader, "columns": columns}) }}
{% endmacro %}

{# An opened input that has none of the columns, and no rows. #}
{% macro seg_no_orders() %}
    {{ return({"columns": seg_order_keys(), "kinds": {}, "found": {}, "own": []}) }}
{% endmacro %}

{# Whether each row stands for several orders. Unless it is mapped, a count of orders is believed
only in a table of customers: beside each order it would be a lifetime total. #}
{% macro seg_holds_totals(input) %}
    {% if "order_count" not in input.found %} {{ return(false) }} {% endif %}
    {% if input.columns.order_count.required %} {{ return(true) }} {% endif %}
    {% if "order_id" in input.found %} {{ return(false) }} {% endif %}
    {% set repeated %}
        select 1 as repeated
        from {{ seg_cells(input) }}
        where {{ seg_unless_missing(seg_as_text("customer_id")) }} is not null
        group by customer_id
        having count(*) > 1
        limit 1
    {% endset %}
    {{ return(run_query(repeated) | length == 0) }}
{% endmacro %}

{% macro seg_unless_missing(id) -%}
    case when not {{ seg_is_among(id, seg_setting("seg_missing_ids")) }} then {{ id }} end
{%- endmacro %}

{% macro seg_review_picked_columns(input, holds_totals) %}
    {% if "refunded_amount" in input.found and not input.columns.refunded_amount.required and modules.re.search(
        "(?i)(^|[^a-z])net", input.found.get("amount", "")
    ) %}
        {{
            seg_stop(
                input.label
                ~ ': "'
                ~ input.found.amount
                ~ '" may be net of "'
                ~ input.found.refunded_amount
                ~ '" already. Set seg_orders.columns.refunded_amount to false if so, or else to that column.'
            )
        }}
    {% endif %}
    {% set picked = [] %}
    {% for key, name in input.found.items() if not input.columns[key].required and name != key and key != 'amount' and (holds_totals or key != 'order_count') %}
        {% do picked.append('"' ~ name ~ '" as ' ~ key) %}
    {% endfor %}
    {% if picked and seg_is_building() %}
        {{
            log(
                "Segmentation: took " ~ picked
                | join(", ") ~ ". Change that in seg_orders.columns, where false takes none.",
                info=true,
            )
        }}
    {% endif %}
{% endmacro %}
