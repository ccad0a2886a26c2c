{# One algorithm's figures for each cluster and numeric column. Exact quartiles hold every value in
memory and cannot spill, so each algorithm has a model of its own, and they run in turn. #}
{% macro seg_cluster_stats(algorithm) %}
    with
        members as (select * from {{ ref("int_seg__members") }} where algorithm = '{{ algorithm }}')

    select clustering, '{{ algorithm }}' as algorithm, cluster_id, slot, {{ seg_value_stats() }}
    from {{ seg_slot_values("members", "clustering, cluster_id", "number") }}
    group by clustering, cluster_id, slot
{% endmacro %}

{# The figures that a cluster's column is compared by with all customers'. #}
{% macro seg_value_stats() %}
    count(*) as value_count,
    avg(value) as mean,
    avg(sign(value) * ln(1 + abs(value))) as log_mean,
    {{ seg_quartiles("value") }} as quartiles,
    min(value) as min,
    max(value) as max
{% endmacro %}
