select
    labels.clustering,
    labels.algorithm,
    labels.cluster_id,
    count(*) as customer_count,
    count(customers.customer_id) as buyer_count,
    sum(customers.monetary) as revenue,
    sum(forecasts.expected_revenue) as expected_revenue,
    avg(case when labels.is_fitted then labels.silhouette end) as silhouette,
    min(labels.distance) as least_distance
from {{ ref("seg_cluster_labels") }} as labels
left join {{ ref("seg_rfm_customers") }} as customers on labels.customer_id = customers.customer_id
left join {{ ref("seg_forecasts") }} as forecasts on labels.customer_id = forecasts.customer_id
group by labels.clustering, labels.algorithm, labels.cluster_id
