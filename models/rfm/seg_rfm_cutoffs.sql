{% for metric, column in seg_metrics().items() %}
    select
        '{{ metric }}' as metric,
        {{ metric }}_score as score,
        cast(min({{ column }}) as decimal(18, 4)) as min_value,
        cast(max({{ column }}) as decimal(18, 4)) as max_value,
        count(*) as customer_count,
        score_group
    from {{ ref("seg_rfm_customers") }}
    group by score_group, {{ metric }}_score {{ "union all" if not loop.last }}
{% endfor %}
order by score_group, metric, score
