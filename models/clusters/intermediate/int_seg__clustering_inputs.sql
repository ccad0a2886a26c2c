-- Where each clustering's customers are. Python opens these names, and the refs here order the
-- build.
-- depends_on: {{ ref("int_seg__accepted_input") }}
{% set clusterings = [] %}
{% set columns = seg_clustering_columns() %}
{% for name, clustering in seg_setting("seg_clusterings").items() %}
    {% do clusterings.append(
        {
            "name": name,
            "columns": columns[name],
            "relation_name": (
                seg_relation_name("seg_clusterings." ~ name, clustering)
                if seg_has_source(clustering)
                else ref("seg_rfm_customers").render()
            ),
        }
    ) %}
{% endfor %}
{% set defaults = seg_checked("", none, seg_setting_rules().seg_clusterings).rfm %}

select
    {{ seg_text(tojson(clusterings)) }} as clusterings,
    {{ seg_slots("number") | length }} as slot_count,
    '{{ defaults.algorithms.kmeans.k_range }}' as default_k_range,
    {{ flags.FULL_REFRESH is true }} as is_full_refresh
