select
    clusters.clustering,
    clusters.algorithm,
    clusters.cluster_id,
    features.feature,
    features.is_feature,
    clusters.value_count,
    clusters.mean,
    clusters.min,
    clusters.lower_quartile,
    clusters.median,
    clusters.upper_quartile,
    clusters.max,
    -- A ratio to a mean of zero, give or take its rounding, says nothing.
    case
        when abs(features.mean) > 1e-9 * features.deviation then clusters.mean / features.mean
    end as relative_importance
from {{ ref("int_seg__number_stats") }} as clusters
inner join
    {{ ref("int_seg__feature_stats") }} as features
    on clusters.clustering = features.clustering
    and clusters.slot = features.slot
where clusters.algorithm is not null
order by clusters.clustering, clusters.algorithm, clusters.cluster_id, features.position
