{# The table int_seg__runs says when each model was last built, and under which settings. Hooks keep
it, so that a partial run cannot mix two builds and the report can tell a whole one. #}
{% macro seg_start_run() %}
    {% set selected = seg_selected_models() %}
    {% if not selected %} {{ return("") }} {% endif %}

    {% set records = seg_read_runs(seg_node("int_seg__accepted_input")) %}
    {% do seg_check_selection(selected, records) %}
    {% set started = [] %}
    {% for node in selected %}
        {% set record = records.get(seg_run_key(node)) or seg_run_record(node) %}
        {# What a killed run left is unknown. #}
        {% set settings = none if record.is_running else record.settings %}
        {% do started.append(dict(record, settings=settings, is_running=true)) %}
    {% endfor %}
    {% do seg_write_runs(started, records) %}
{% endmacro %}

{% macro seg_end_run(results) %}
    {% set selected = seg_selected_models() %}
    {% if not selected %} {{ return("") }} {% endif %}

    {% set records = seg_read_runs(seg_node("int_seg__accepted_input")) %}
    {% set built = (
        results
        | selectattr("status", "eq", "success")
        | map(attribute="node.unique_id")
        | list
    ) %}
    {% set settings = seg_settings_digest() %}
    {# What the gate has not accepted must be staged again, or a retry would judge a mended source. #}
    {% set gate = "model.segmentation.int_seg__accepted_input" %}
    {% set is_refused = gate in selected_resources and gate not in built %}
    {% set ended = [] %}
    {% for node in selected %}
        {% do ended.append(
            seg_run_record(
                node, none if is_refused and node.name == "stg_seg__orders" else settings
            )
            if node.unique_id in built
            else dict(records[seg_run_key(node)], is_running=false)
        ) %}
    {% endfor %}
    {% do seg_write_runs(ended, records) %}
    {% if "model.segmentation.seg_build" in built and seg_setting("seg_erased") %}
        {% do seg_drop_unused_tables() %}
    {% endif %}
{% endmacro %}

{% macro seg_selected_models() %}
    {% set nodes = [] %}
    {% for id in (selected_resources if seg_is_building() else []) if id.startswith("model.segmentation.") %}
        {% do nodes.append(graph.nodes[id]) %}
    {% endfor %}
    {{ return(nodes) }}
{% endmacro %}

{# Stands for the settings that shape the tables. #}
{% macro seg_settings_digest() %}
    {% set settings = dict(seg_settings(), seg_export_path=none, seg_accept_smaller_input=none) %}
    {{ return(local_md5(tojson([settings, seg_version(), seg_is_empty_run()]))) }}
{% endmacro %}

{% macro seg_run_key(node) %} {{ return(node.schema ~ "." ~ node.name) }} {% endmacro %}

{% macro seg_run_record(node, settings=none) %}
    {{
        return(
            {
                "owner": seg_owner(),
                "schema_name": node.schema,
                "model": node.name,
                "is_public": node.name.startswith("seg_"),
                "started_at": run_started_at.strftime("%Y-%m-%d %H:%M:%S.%f"),
                "settings": settings,
                "is_running": false,
            }
        )
    }}
{% endmacro %}

{# The records beside a node of the internal schema, by seg_run_key(). #}
{% macro seg_read_runs(neighbour) %}
    {% set relation = adapter.get_relation(neighbour.database, neighbour.schema, "int_seg__runs") %}
    {% set records = {} %}
    {% for row in (run_query("select * from " ~ relation) if relation else []) %}
        {% do records.update({row.schema_name ~ "." ~ row.model: dict(row.items())}) %}
    {% endfor %}
    {{ return(records) }}
{% endmacro %}

{% macro seg_write_runs(changed, records) %}
    {% set gate = seg_node("int_seg__accepted_input") %}
    {% set relation = api.Relation.create(gate.database, gate.schema, "int_seg__runs", "table") %}
    {% if not records %}
        {% do adapter.create_schema(relation) %}
        {% call statement("create") %}
            create table if not exists {{ relation }} (
            {% for name, value in changed[0].items() %}
                {{ name }} {{ "boolean" if value is boolean else seg_type("string") }} {{ "," if not loop.last }}
            {% endfor %}
            ) {{ "using parquet" if "spark" in target.type }}
        {% endcall %}
        {% do adapter.cache_added(relation) %}
    {% endif %}

    {% set keys, rows, kept_rows = [], [], [] %}
    {% for record in changed %}
        {% do records.pop(record.schema_name ~ "." ~ record.model, none) %}
        {% do keys.append(seg_text(record.schema_name ~ "." ~ record.model)) %}
        {% do rows.append(seg_values_row(record.values())) %}
    {% endfor %}
    {% for record in records.values() %}
        {% do kept_rows.append(seg_values_row(record.values())) %}
    {% endfor %}
    {% set condition = "schema_name || '.' || model in (" ~ keys | join(", ") ~ ")" %}
    {% call statement("replace") %}
        {{
            adapter.dispatch("seg_replace_rows", "segmentation")(
                relation, condition, rows, kept_rows
            )
        }}
    {% endcall %}
    {% do adapter.commit() %}
{% endmacro %}

{% macro default__seg_replace_rows(relation, condition, rows, kept_rows) %}
    delete from {{ relation }} where {{ condition }};
    insert into {{ relation }} values {{ rows | join(", ") }}
{% endmacro %}
