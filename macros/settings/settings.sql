{% macro seg_version() %} {{ return("0.1.1") }} {% endmacro %}

{# The one way to read a setting: checked, with its defaults filled in. #}
{% macro seg_setting(name) %}
    {{ return(seg_checked(name, var(name, none), seg_setting_rules()[name])) }}
{% endmacro %}

{% macro seg_settings() %}
    {% set settings = {} %}
    {% for name in seg_setting_rules() %}
        {% do settings.update({name: seg_setting(name)}) %}
    {% endfor %}
    {% do seg_check_together(settings, settings | list) %}
    {{ return(settings) }}
{% endmacro %}

{# Where orders come from: orders, olist, demo, or none when only customer tables are clustered. #}
{% macro seg_order_source() %}
    {% if seg_setting("seg_orders") %} {{ return("orders") }} {% endif %}
    {% if seg_setting("seg_olist") %} {{ return("olist") }} {% endif %}
    {% for clustering in seg_setting("seg_clusterings").values() if seg_has_source(clustering) %}
        {{ return("none") }}
    {% endfor %}
    {{ return("demo") }}
{% endmacro %}

{% macro seg_has_source(clustering) %}
    {{ return(clustering.path or clustering.model or clustering.table) }}
{% endmacro %}

{# Whether this is `dbt build --empty`, which reads no rows and must store and publish nothing. #}
{% macro seg_is_empty_run() %}
    {{ return(invocation_args_dict.get("empty") is true) }}
{% endmacro %}

{# The quoted name of the model or table that a source names, for a Python model to open. #}
{% macro seg_relation_name(name, source) %}
    {% if source.model %}
        {% set relation = ref(project_name, source.model) %}
        {% if execute and relation.is_cte %}
            {{ seg_refuse(name ~ ".model", "be a table or a view, not ephemeral", source.model) }}
        {% endif %}
        {{ return(relation.render()) }}
    {% endif %}
    {% set parts = [] %}
    {% for quoted, plain in modules.re.findall(
        '"([^"]+)"|([^.]+)', source.table or source.schema or ""
    ) %}
        {% do parts.append(seg_identifier(quoted or plain)) %}
    {% endfor %}
    {{ return(parts | join(".") or none) }}
{% endmacro %}
