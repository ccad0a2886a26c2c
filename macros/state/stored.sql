{# Stored state is a table that is rebuilt from its own last rows, so that it outlasts a failure and
--full-refresh. Each row has a `format_version` and an `owner`: the schema of the public tables that
it serves, since dev and prod may share one internal schema. #}
{% macro seg_node(name) %} {{ return(graph.nodes["model.segmentation." ~ name]) }} {% endmacro %}

{% macro seg_owner() %} {{ return(seg_node("seg_build").schema if execute else "") }} {% endmacro %}

{# One of our models as it stands in the warehouse, or none. Unlike ref(), it adds no dependency.
Under --defer, the deferred one stands in for one that the target lacks. #}
{% macro seg_built_relation(name, defers=true) %}
    {% set node = seg_node(name) if execute else none %}
    {# On Spark, a kill between the two renames of a swap leaves the last table under this name. #}
    {% set swapped_out = adapter.get_relation(node.database, node.schema, node.alias ~ "__last") if node and model.name == name and seg_is_building() %}
    {% if swapped_out and not load_cached_relation(this) %}
        {% do adapter.rename_relation(swapped_out, this) %}
    {% endif %}
    {% for place in ([node, node.defer_relation] if defers else [node]) if place %}
        {% set relation = adapter.get_relation(place.database, place.schema, place.alias) %}
        {% if relation %} {{ return(relation) }} {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}

{# In a from clause: this model's last rows, of every owner. `columns` is {name: type}. #}
{% macro seg_stored(columns, format_version=1) %}
    {% set columns = dict({"format_version": "int", "owner": "string"}, **columns) %}
    {% set stored = seg_built_relation(model.name, defers=false) %}
    {% if not stored %} {{ return("(" ~ seg_no_rows(columns) ~ ")") }} {% endif %}
    {% set newest = run_query("select max(format_version) from " ~ stored).rows[0][0] %}
    {% do seg_check_format(stored, newest or 0, format_version) %}
    {{ return("(select " ~ columns | join(", ") ~ " from " ~ stored ~ ")") }}
{% endmacro %}

{% macro seg_check_format(relation, found, readable) %}
    {% if found > readable %}
        {{
            seg_stop(
                relation
                ~ " has format version "
                ~ found
                ~ ", and this release reads up to "
                ~ readable
                ~ ". Upgrade the segmentation package."
            )
        }}
    {% endif %}
{% endmacro %}

{# A table of a feature that is now off, or of an earlier release, would keep erased people. Stored
state is cleaned and kept, under any alias, and a user's copy of it is theirs to drop. #}
{% macro seg_drop_unused_tables() %}
    {% set gate = seg_node("int_seg__accepted_input") %}
    {% set in_use = graph.nodes.values() | map(attribute="alias") | map("lower") | list %}
    {% set rebuildable = (
        "(raw|stg|int)_seg__(?!fits|campaign_store|segment_log|accepted_input|runs)"
    ) %}
    {% for name, type in seg_relations_in(gate.schema).items() if type == "table" %}
        {% if modules.re.match(rebuildable, name) and name not in in_use %}
            {% do adapter.drop_relation(
                api.Relation.create(gate.database, gate.schema, name, type)
            ) %}
        {% endif %}
    {% endfor %}
    {% call statement("commit") %} select 1 {% endcall %}
    {% do adapter.commit() %}
{% endmacro %}
