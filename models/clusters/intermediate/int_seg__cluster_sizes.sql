select
    labels.clustering,
    labels.algorithm,
    labels.cluster_id,
    count(*) as customer_count,
    count(customers.customer_id) as buyer_count,
    sum(customers.monetary) as revenue,
    avg(case when labels.is_fitted then labels.silhouette end) as silhouette,
    min(labels.distance) as least_distance
from {{ ref("seg_cluster_labels") }} as labels
left join {{ ref("seg_rfm_customers") }} as customers on labels.customer_id = customers.customer_id
group by labels.clustering, labels.algorithm, labels.cluster_id
