{{ config(materialized="view") }}

{% for algorithm in seg_algorithms() %}
    select
        clustering,
        '{{ algorithm }}' as algorithm,
        customer_id,
        {% for column in ["cluster_id", "is_fitted", "distance", "silhouette"] %}
            {{ algorithm }}_{{ column }} as {{ column }} {{ "," if not loop.last }}
        {% endfor %}
    from {{ ref("int_seg__labelled_points") }}
    where {{ algorithm }}_cluster_id is not null {{ "union all" if not loop.last }}
{% endfor %}
