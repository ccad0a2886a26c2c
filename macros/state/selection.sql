{# Stops a partial run unless all that it reads of this package, and does not build, was built in
order and under today's settings. Input that the gate refused is newer than the gate, so it stays
refused. #}
{% macro seg_check_selection(selected, records) %}
    {% set selected_ids = selected | map(attribute="unique_id") | list %}
    {% set deferred = seg_node("int_seg__accepted_input").defer_relation %}
    {% set deferred_records = seg_read_runs(deferred) if deferred else {} %}
    {% set settings = seg_settings_digest() %}

    {# The loop also visits the ancestors that it appends. #}
    {% set needed, times, problems = selected_ids | list, {}, [] %}
    {% for id in needed %}
        {% for parent_id in graph.nodes[id].depends_on.nodes if parent_id.split(".")[1] == "segmentation" and parent_id not in needed %}
            {% set parent = graph.nodes[parent_id] %}
            {% if parent.resource_type == "seed" %} {% do seg_check_seed(parent) %}
            {% else %}
                {% do needed.append(parent_id) %}
                {% set own = records.get(seg_run_key(parent)) %}
                {% set place = parent.defer_relation %}
                {% set record = own or (place and deferred_records.get(seg_run_key(place))) %}
                {% set is_built = record and record.settings and not record.is_running %}
                {% if not is_built or (own and own.owner != seg_owner()) %}
                    {% do problems.append(
                        parent.name ~ " is not built, or holds input that was not accepted"
                    ) %}
                {% elif record.settings != settings %}
                    {% do problems.append(parent.name ~ " was built under other settings") %}
                {% else %} {% do times.update({parent_id: record.started_at}) %}
                {% endif %}
            {% endif %}
        {% endfor %}
    {% endfor %}

    {% for id, time in times.items() %}
        {% for parent_id in graph.nodes[id].depends_on.nodes if parent_id in selected_ids or times.get(parent_id, "") > time %}
            {% do problems.append(
                graph.nodes[id].name
                ~ " would be older than its input, after a refused or partial run"
            ) %}
        {% endfor %}
    {% endfor %}

    {% if problems %}
        {{
            seg_stop(
                "This selection would mix two builds of the segmentation package: "
                ~ problems[0]
                ~ ". Select the ancestors too, with a leading + as in --select +tag:seg_rfm, or the"
                ~ " whole package with --select +tag:segmentation."
            )
        }}
    {% endif %}
{% endmacro %}

{# `dbt retry` tells the hooks no selection, so the gate asks this itself. #}
{% macro seg_check_staging() %}
    {% set node = seg_node("stg_seg__orders") if seg_is_building() else none %}
    {% set record = seg_read_runs(node).get(seg_run_key(node)) if node else none %}
    {% if record and not record.settings and not record.is_running %}
        {{
            seg_stop(
                "The last run staged input that was not accepted. Mend the source and run dbt build, not dbt retry."
            )
        }}
    {% endif %}
{% endmacro %}

{% macro seg_check_seed(seed) %}
    {% set is_provided = seed.unique_id in selected_resources or seed.defer_relation %}
    {% if not is_provided and not adapter.get_relation(seed.database, seed.schema, seed.alias) %}
        {{
            seg_stop(
                "The seed "
                ~ seed.name
                ~ " is not loaded. Use dbt build, which loads seeds too, with --select +tag:segmentation or no selection."
            )
        }}
    {% endif %}
{% endmacro %}
