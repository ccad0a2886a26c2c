-- Each cluster's clients, and how to approach them. The approach follows from the profile and not
-- from the cluster's number, so it stays right when the data changes.
with
    lists as (
        select cluster_id, list(customer_id order by customer_id) as client_ids
        from {{ ref("seg_cluster_labels") }}
        where clustering = 'salon' and algorithm = 'kmeans'
        group by cluster_id
    ),

    profiles as (
        select
            cluster_id,
            max(relative_importance) filter (where feature = 'average_spend') as spend_ratio,
            max(relative_importance) filter (where feature = 'visit_frequency') as visit_ratio
        from {{ ref("seg_cluster_profiles") }}
        where clustering = 'salon' and algorithm = 'kmeans'
        group by cluster_id
    )

select
    cluster_id,
    clusters.cluster_name,
    clusters.customer_count as client_count,
    case
        when profiles.spend_ratio > 1.25
        then 'Offer premium treatments and first choice of appointments.'
        when profiles.visit_ratio > 1.25
        then 'Offer a membership, and book the next visit before they leave.'
        else 'Send a reminder with an off-peak price.'
    end as suggested_approach,
    lists.client_ids
from {{ ref("seg_clusters") }} as clusters
inner join profiles using (cluster_id)
inner join lists using (cluster_id)
where clusters.clustering = 'salon' and clusters.algorithm = 'kmeans'
order by cluster_id
