{# One of the models that are off without a clustering, or an empty stand-in for it. #}
{% macro seg_clustering_ref(name) %}
    {% if seg_setting("seg_clusterings") %} {{ return(ref(name)) }} {% endif %}
    {% set columns = {
        "raw_seg__features": {
            "customer_id": "string",
            "customer_key": "bigint",
            "number_1": "double",
            "text_1": "string",
        },
        "int_seg__fits_in_use": dict(
            dict.fromkeys(["algorithm", "status", "problem", "findings"], "string"),
            is_primary="boolean",
        ),
        "int_seg__cluster_rules": {
            "algorithm": "string",
            "cluster_id": "int",
            "rule": "string",
            "rule_precision": "double",
            "rule_recall": "double",
        },
        "int_seg__labelled_points": dict(
            dict.fromkeys(
                ["distance", "silhouette", "probability", "x", "y", "z"], "double"
            ),
            algorithm="string",
            customer_id="string",
            cluster_id="int",
            is_fitted="boolean",
            coordinates="double[]" if target.type == "duckdb" else "array<double>",
        ),
    }[name] %}
    {# Like the real one, it waits for the gate and for any erasure. #}
    {% do ref("int_seg__clustering_inputs") %}
    {{ return("(" ~ seg_no_rows(dict(columns, clustering="string")) ~ ")") }}
{% endmacro %}

{# A clustering's features, then the columns that it only describes. #}
{% macro seg_clustering_columns(clustering) %}
    {% set named = clustering.features + clustering.describe %}
    {% set has_segments = not seg_source_name(clustering) and "segment" not in named %}
    {{ return(named + (["segment"] if has_segments else [])) }}
{% endmacro %}

{# All clusterings share one table of features, which holds column i in number_i or in text_i.
These are the values of i. #}
{% macro seg_slot_positions() %}
    {% set widths = [1] %}
    {% for clustering in seg_setting("seg_clusterings").values() %}
        {% do widths.append(seg_clustering_columns(clustering) | length) %}
    {% endfor %}
    {{ return(range(1, widths | max + 1)) }}
{% endmacro %}

{# In a from clause: a row for each value of each column, as its `slot` (slot_1, slot_2 and so on)
and `number_value` or `text_value`. #}
{% macro seg_slot_values(relation) %}
    (
        select *
        from
            {{ relation }} unpivot include nulls(
                (number_value, text_value) for slot in (
                    {% for i in seg_slot_positions() %}
                        (number_{{ i }}, text_{{ i }}) as slot_{{ i }} {{ "," if not loop.last }}
                    {% endfor %}
                )
            )
        where number_value is not null or text_value is not null
    )
{% endmacro %}

{# The rows of a list among a fit's findings, as the struct `item`. A clustering's algorithms share
all but their merges and centroids, so by default each clustering is read once. #}
{% macro seg_findings(member, fields, is_shared=true) %}
    select
        clustering,
        algorithm,
        {{ seg_each(seg_json_member("findings", member, fields, is_array=true)) }} as item
    from
        (
            select
                clustering,
                algorithm,
                findings,
                row_number() over (partition by clustering order by algorithm) as place
            from {{ seg_clustering_ref("int_seg__fits_in_use") }}
            where status <> 'skipped'
        ) as fits
    where {{ "place = 1" if is_shared else "true" }}
{% endmacro %}

{# A query of the names that the user gives to clusters. #}
{% macro seg_given_names() %}
    {% set fields = {"clustering": "string", "cluster_id": "int", "name": "string"} %}
    select item.clustering, item.cluster_id, item.name as given_name
    from
        (
            select
                {{ seg_each(seg_json_member("listing", "names", fields, is_array=true)) }} as item
            from {{ ref("int_seg__clustering_inputs") }}
        ) as listed
{% endmacro %}

{# An aggregate over ranked counts: the interpolated quantile. It is the mean of a window one rank
wide, so each value counts by how much of that window its ranks cover. #}
{% macro seg_counted_quantile(share) -%}
    {%- set start = "cast(value_count - 1 as double) * " ~ share -%}
    sum(
        number_value
        * greatest(least(last_rank, {{ start }} + 1) - greatest(last_rank - weight, {{ start }}), 0)
    )
{%- endmacro %}
