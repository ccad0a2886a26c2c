-- One row for each flower and centroid, in centimetres.
select
    points.customer_id as flower_id,
    centroids.cluster_id,
    list_distance(points.coordinates, centroids.coordinates) as distance
from {{ ref("seg_cluster_points") }} as points
inner join {{ ref("seg_cluster_centroids") }} as centroids using (clustering)
where points.clustering = 'iris' and centroids.algorithm = 'kmeans'
