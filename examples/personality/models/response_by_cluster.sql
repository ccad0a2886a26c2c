-- How each cluster answers campaigns and discounts, under each algorithm.
with
    members as (
        select labels.clustering, labels.algorithm, labels.cluster_id, customers.*
        from {{ ref("seg_cluster_labels") }} as labels
        inner join {{ ref("customer_features") }} as customers using (customer_id)
        where labels.clustering = 'personality'
    )

select
    algorithm,
    cluster_id,
    clusters.cluster_name,
    clusters.customer_count,
    avg(income) as mean_income,
    avg(spend) as mean_spend,
    avg(campaigns_accepted) as mean_campaigns_accepted,
    avg(cast(campaigns_accepted > 0 as integer)) as any_campaign_share,
    avg(accepted_last_campaign) as last_campaign_share,
    avg(discount_purchases) as mean_discount_purchases,
    sum(discount_purchases)
    / nullif(sum(web_purchases + catalog_purchases + store_purchases), 0) as discount_share
from members
inner join {{ ref("seg_clusters") }} as clusters using (clustering, algorithm, cluster_id)
group by all
order by algorithm, cluster_id
