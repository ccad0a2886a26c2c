{# The user's columns that are carried along. Inside the package they go by position, so that only
the last step needs their names. A name that a public table already uses gets a prefix. #}
{% macro seg_order_attributes() %}
    {% set source = seg_order_source() %}
    {% set described = {} %}
    {% if source == "orders" %}
        {% for name in seg_setting("seg_orders").attributes %}
            {% do described.update({name: "The input's " ~ name ~ " column."}) %}
        {% endfor %}
    {% elif source != "none" %}
        {% do described.update(
            customer_city="The city that the order went to.",
            customer_state="The state that the order went to.",
            latitude="The median latitude of the order's postal code prefix.",
            longitude="The median longitude of the order's postal code prefix.",
            product_category="The category of the order's dearest item, in English where translated.",
            seller_state="The state of the seller of the order's dearest item.",
            payment_type="How the largest part of the order was paid.",
            review_score="The score of the order's latest review, from 1 to 5.",
        ) %}
    {% endif %}
    {{ return(seg_named_attributes(described, "order", ["seg_customers", "seg_order_facts"])) }}
{% endmacro %}

{% macro seg_customer_attributes() %}
    {% set described = {} %}
    {% for name in (seg_setting("seg_customer_table") or {}).attributes %}
        {% do described.update({name: "The customer table's " ~ name ~ " column."}) %}
    {% endfor %}
    {{ return(seg_named_attributes(described, "customer", ["seg_customers"])) }}
{% endmacro %}

{# The attributes in seg_customers. The customer table's win over the orders'. #}
{% macro seg_attributes() %}
    {% set attributes = seg_customer_attributes() %}
    {% set taken = attributes | map(attribute="column") | map("lower") | list %}
    {% for attribute in seg_order_attributes() if attribute.column | lower not in taken %}
        {% do attributes.append(attribute) %}
    {% endfor %}
    {{ return(attributes) }}
{% endmacro %}

{# The attributes in seg_campaign_recipients. One that is named like a column there gets a prefix. #}
{% macro seg_recipient_attributes() %}
    {% set attributes = [] %}
    {% for attribute in seg_attributes() %}
        {% set is_taken = attribute.name | lower in ["campaign", "rank"] %}
        {% set column = (
            seg_identifier("customer_" ~ attribute.name) if is_taken else attribute.column
        ) %}
        {% do attributes.append(dict(attribute, column=column, source_column=attribute.column)) %}
    {% endfor %}
    {{ return(attributes) }}
{% endmacro %}

{% macro seg_named_attributes(described, origin, tables) %}
    {% set taken, attributes = [], [] %}
    {% for table in (tables if graph.nodes else []) %}
        {% do taken.extend(seg_node(table).columns) %}
    {% endfor %}
    {% for name, description in described.items() %}
        {% do attributes.append(
            {
                "origin": origin,
                "slot": "attribute_" ~ loop.index,
                "column": seg_identifier(
                    (origin ~ "_" if name | lower in taken else "") ~ name
                ),
                "name": name,
                "description": description,
            }
        ) %}
    {% endfor %}
    {{ return(attributes) }}
{% endmacro %}

{% macro seg_attribute_columns(setting, names) %}
    {% set columns = {} %}
    {% for name in names %}
        {% set column = {
            "source": name,
            "kind": "as_is",
            "required": true,
            "setting": setting ~ ".attributes",
        } %}
        {% do columns.update({"attribute_" ~ loop.index: column}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}

{# YAML cannot describe columns whose names are settings, so a hook does. #}
{% macro seg_describe_attributes(attributes) %}
    {% for attribute in (attributes if execute else []) %}
        {% do run_query(seg_comment_on_column(this, attribute.column, attribute.description)) %}
    {% endfor %}
{% endmacro %}

{# An aggregate: the value that an order's lines agree on. Text that differs is (mixed). #}
{% macro seg_agreed(column, kind) %}
    {% set text = seg_as_text(column) %}
    case
        when min({{ text }}) = max({{ text }})
        then {{ "bool_and" if kind == "flag" else "min" }} ({{ column }})
        {% if kind == "text" %} when count({{ column }}) > 0 then '(mixed)' {% endif %}
    end
{% endmacro %}

{# The attribute that seg_score_by names, or none. The customer table's comes first. #}
{% macro seg_score_attribute() %}
    {% set name = seg_setting("seg_score_by") %}
    {% if not name %} {{ return(none) }} {% endif %}
    {% set attributes = seg_attributes() %}
    {% for attribute in attributes if seg_name_key(attribute.name) == seg_name_key(name) %}
        {{ return(attribute) }}
    {% endfor %}
    {% set names = attributes | map(attribute="name") | join(", ") or "none is listed" %}
    {{
        seg_refuse(
            "seg_score_by",
            "be among the attributes of seg_customer_table or the orders (" ~ names ~ ")",
            name,
        )
    }}
{% endmacro %}
