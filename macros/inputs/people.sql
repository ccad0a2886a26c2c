{# The two inputs about people: the customer table, and the ids to erase. #}
{% macro seg_customer_table_rule() %}
    {% set optional = {"kind": "text", "words": [false]} %}
    {% set columns = {
        "customer_id": {"kind": "text"},
        "same_as": optional,
        "can_contact": optional,
    } %}
    {% set keys = dict(
        seg_source_keys(),
        columns={"kind": "keys", "keys": columns, "default": {}},
        attributes={"kind": "names", "default": []},
    ) %}
    {{ return({"kind": "keys", "keys": keys, "words": [false], "also": seg_check_source}) }}
{% endmacro %}

{% macro seg_erased_rule() %}
    {% set keys = dict(seg_source_keys(), id={"kind": "text", "default": "customer_id"}) %}
    {{ return({"kind": "keys", "keys": keys, "words": [false], "also": seg_check_source}) }}
{% endmacro %}

{# An input that is not set has the same columns, and no rows. #}
{% macro seg_customer_input() %}
    {% set table = seg_setting("seg_customer_table") or {"columns": {}, "attributes": []} %}
    {% set columns = {} %}
    {% for key, kind in {"customer_id": "id", "same_as": "id", "can_contact": "text"}.items() %}
        {% set mapped = table.columns.get(key) %}
        {% do columns.update(
            {
                key: {
                    "source": none if mapped is false else mapped or key,
                    "kind": kind,
                    "required": key == "customer_id" or mapped is string,
                    "setting": "seg_customer_table.columns." ~ key,
                }
            }
        ) %}
    {% endfor %}
    {% do columns.update(seg_attribute_columns("seg_customer_table", table.attributes)) %}
    {{ return(seg_input("seg_customer_table", table, columns)) }}
{% endmacro %}

{% macro seg_erased_input() %}
    {% set erased = seg_setting("seg_erased") or {} %}
    {% set id = {
        "source": erased.get("id"),
        "kind": "id",
        "required": true,
        "setting": "seg_erased.id",
    } %}
    {{ return(seg_input("seg_erased", erased, {"customer_id": id})) }}
{% endmacro %}

{# The settings that protect people, each as `on`, `off` where the user says false, or `absent`. #}
{% macro seg_safeguards() %}
    {% set table, erased = seg_setting("seg_customer_table"), seg_setting("seg_erased") %}
    {% set found = seg_open(seg_customer_input()).found %}
    {% set states = {"seg_erased": "on" if erased else "off" if erased is false else "absent"} %}
    {% for key in ["can_contact", "same_as"] %}
        {% set is_off = table is false or (table and table.columns[key] is false) %}
        {% set state = "on" if key in found else "off" if is_off else "absent" %}
        {% do states.update({"seg_customer_table.columns." ~ key: state}) %}
    {% endfor %}
    {{ return(states) }}
{% endmacro %}
