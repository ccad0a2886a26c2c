-- Each cluster, with the basket of the real customer at its centre.
select
    clusters.cluster_id,
    clusters.cluster_name,
    clusters.customer_count,
    clusters.rule,
    clusters.medoid_customer_id,
    list(purchases.product order by purchases.product) as typical_basket
from {{ ref("seg_clusters") }} as clusters
inner join
    {{ ref("raw_purchases") }} as purchases on clusters.medoid_customer_id = purchases.customer_id
where clusters.clustering = 'baskets'
group by all
order by clusters.cluster_id
