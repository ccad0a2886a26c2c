{# A host's unscoped +materialized outranks all that a package can say. While dbt parses, this adds
the scoped line that the host would have to write, under a path of names. #}
{% macro seg_scope_materialization(path, materialization) %}
    {% set scope = namespace(configs=adapter.config.models) %}
    {% for name in path %}
        {% do scope.configs.update({name: scope.configs.get(name) or {}}) %}
        {% set scope.configs = scope.configs[name] %}
    {% endfor %}
    {% do scope.configs.setdefault("+materialized", materialization) %}
{% endmacro %}

{# As views, the gate and the stored state would keep nothing. #}
{% macro seg_keep_tables() %}
    {% if "+materialized" in adapter.config.models or "materialized" in adapter.config.models %}
        {% do seg_scope_materialization(["segmentation"], "table") %}
    {% endif %}
{% endmacro %}

{# Makes this model a view. As tables, some would keep erased people, and one the history twice. #}
{% macro seg_view() %}
    {% do config(materialized="view") %}
    {% if not execute %} {% do seg_scope_materialization(model.fqn, "view") %} {% endif %}
{% endmacro %}
