{{ seg_view() }}

with
    shares as (
        select
            breakdown.*,
            features.position,
            features.words,
            sum(breakdown.customer_count) over (
                partition by
                    breakdown.clustering, breakdown.algorithm, breakdown.feature, breakdown.value
            )
            / cast(features.customer_count as double) as overall_share
        from {{ ref("seg_cluster_breakdown") }} as breakdown
        inner join
            {{ ref("int_seg__fitted_features") }} as features
            on breakdown.clustering = features.clustering
            and breakdown.feature = features.feature
        where features.is_text and breakdown.value is not null
    )

select
    clustering,
    algorithm,
    cluster_id,
    position,
    (customer_share - overall_share) / sqrt(overall_share * (1 - overall_share)) as effect,
    customer_share - overall_share >= 0.15 as is_notable,
    words || case when customer_share < 0.95 then ' mostly ' else ' ' end || value as phrase,
    words || case when customer_share < 0.95 then ' mostly ' else ' ' end || value as detail
from shares
where customer_share > 0.5 and overall_share < 1 and value <> '(other)'
