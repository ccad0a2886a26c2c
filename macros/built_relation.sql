{# One of our models as it stands in the warehouse, or none. Unlike ref(), it adds no dependency. #}
{% macro seg_built_relation(name) %}
    {% if not execute %} {{ return(none) }} {% endif %}
    {% set node = graph.nodes["model.segmentation." ~ name] %}
    {{ return(adapter.get_relation(node.database, node.schema, node.alias)) }}
{% endmacro %}
