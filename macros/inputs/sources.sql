{# A source is a dict that names a file, a model, a dbt source or a table. This gives that name. #}
{% macro seg_source_name(source) %}
    {{ return(source.path or source.model or source.source or source.table) }}
{% endmacro %}

{# Whether a Python model loads the source first. The YAML of those models has the same rule. #}
{% macro seg_needs_reader(source) %}
    {{
        return(
            source.path
            or source.parse_text
            or source.date_format
            or source.decimal_separator == ","
        )
    }}
{% endmacro %}

{# The quoted name of the model, dbt source or table that a source names. None for a file. #}
{% macro seg_relation_name(setting, given) %}
    {% if given.model %}
        {% set relation = ref(given.package or project_name, given.model) %}
        {% if execute and relation.is_cte %}
            {{ seg_refuse(setting ~ ".model", "be a table or a view, not ephemeral", given.model) }}
        {% endif %}
        {{ return(relation.render()) }}
    {% elif given.source %} {{ return(source(*given.source.split(".", 1)).render()) }}
    {% endif %}
    {% set parts = [] %}
    {% for part in seg_name_parts(given.table or "") %}
        {% do parts.append(seg_identifier(part)) %}
    {% endfor %}
    {{ return(parts | join(".") or none) }}
{% endmacro %}

{% macro seg_name_parts(name) %}
    {% set parts = [] %}
    {% for quoted, plain in modules.re.findall('["`]([^"`]+)["`]|([^.]+)', name) %}
        {% do parts.append(quoted or plain | lower) %}
    {% endfor %}
    {{ return(parts) }}
{% endmacro %}

{# The quoted name of an input's table, or none where it is not there to read. #}
{% macro seg_input_table(input) %}
    {% set name = (
        ref(input.reader).render()
        if input.reader
        else seg_relation_name(input.setting, input.source)
    ) %}
    {% if not execute or not name %} {{ return(none) }}
    {% elif seg_is_building() and (input.reader or not input.is_optional) %} {{ return(name) }}
    {% endif %}

    {% set schema, table = ([target.schema] + seg_name_parts(name))[-2:] %}
    {{ return(name if table | lower in seg_relations_in(schema) else none) }}
{% endmacro %}

{# Every input table in use, by its name in seg_input_profile. Each has its `setting`, its `source`,
the Python model that is its `reader` if it needs one, and the `columns` to take from it. #}
{% macro seg_inputs() %}
    {% set source = seg_order_source() %}
    {% set inputs = seg_olist_inputs() if source in ["olist", "demo"] else {} %}
    {% set makers = {
        "orders": seg_order_input,
        "customer_table": seg_customer_input,
        "erased": seg_erased_input,
    } %}
    {% for name, make in makers.items() if var("seg_" ~ name, none) %}
        {% do inputs.update({name: make()}) %}
    {% endfor %}
    {{ return(inputs) }}
{% endmacro %}

{% macro seg_input(setting, source, columns) %}
    {% set reader = (
        "raw_seg__" ~ setting.removeprefix("seg_") if seg_needs_reader(source) else none
    ) %}
    {{ return({"setting": setting, "source": source, "reader": reader, "columns": columns}) }}
{% endmacro %}

{# Where orders come from: orders, olist, demo, or none when only customer tables are clustered. #}
{% macro seg_order_source() %}
    {% if var("seg_orders", none) is not none %} {{ return("orders") }} {% endif %}
    {% if var("seg_olist", none) is not none %} {{ return("olist") }} {% endif %}
    {% for clustering in seg_setting("seg_clusterings").values() if seg_source_name(clustering) %}
        {{ return("none") }}
    {% endfor %}
    {{ return("demo") }}
{% endmacro %}
