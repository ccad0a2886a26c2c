{% macro seg_algorithms() %} {{ return(["kmeans", "agglomerative", "dbscan"]) }} {% endmacro %}

{# Each clustering's columns: its features, then those it only describes. #}
{% macro seg_clustering_columns() %}
    {% set columns = {} %}
    {% for name, clustering in seg_setting("seg_clusterings").items() %}
        {% set named = clustering.features + clustering.describe %}
        {% set has_segments = not seg_has_source(clustering) and "segment" not in named %}
        {% do columns.update({name: named + (["segment"] if has_segments else [])}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}

{# All clusterings share one table of features, which holds column i in number_i or in text_i.
These are the names of one kind of slot. #}
{% macro seg_slots(kind) %}
    {% set slots = [] %}
    {% for place in range(seg_clustering_columns().values() | map("length") | max | default(1)) %}
        {% do slots.append(kind ~ "_" ~ loop.index) %}
    {% endfor %}
    {{ return(slots) }}
{% endmacro %}

{# In a from clause: a row for each filled slot of one kind, as `slot` and `value`. #}
{% macro seg_slot_values(relation, keys, kind) %}
    {% set slots = seg_slots(kind) | join(", ") %}
    (select {{ keys }}, {{ slots }} from {{ relation }}) unpivot (value for slot in ({{ slots }}))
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
            from {{ ref("int_seg__fits") }}
            where status in ('fitted', 'frozen')
        ) as fits
    where {{ "place = 1" if is_shared else "true" }}
{% endmacro %}

{% macro seg_quartile_columns(quartiles) %}
    {{ seg_element(quartiles, 1) }} as lower_quartile,
    {{ seg_element(quartiles, 2) }} as median,
    {{ seg_element(quartiles, 3) }} as upper_quartile
{% endmacro %}
