{% set skew = [
    "skewness",
    "skew_statistic",
    "skew_p_value",
    "skewness_after",
    "skew_statistic_after",
    "skew_p_value_after",
] %}
{% set fields = dict(
    dict.fromkeys(skew, "double"),
    feature="string",
    transform="string",
    outlier_count="bigint",
    note="string",
) %}

with fitted as ({{ seg_findings("features", fields) }})

select
    stats.clustering,
    stats.feature,
    stats.position,
    stats.is_feature,
    stats.is_text,
    case
        when stats.is_feature then coalesce(item.transform, 'left out') else 'described only'
    end as transform,
    {% for column in skew %} item.{{ column }}, {% endfor %}
    stats.mean,
    stats.deviation,
    stats.min,
    stats.lower_quartile,
    stats.median,
    stats.upper_quartile,
    stats.max,
    stats.missing_count,
    item.outlier_count,
    item.note
from {{ ref("int_seg__feature_stats") }} as stats
left join fitted on stats.clustering = fitted.clustering and stats.feature = fitted.item.feature
order by clustering, position
