-- With over three features, x and y are the first two principal components.
select flowers.flower_id, flowers.species, labels.cluster_id, points.x, points.y
from {{ ref("seg_cluster_points") }} as points
inner join {{ ref("seg_cluster_labels") }} as labels using (clustering, customer_id)
inner join {{ ref("flower_features") }} as flowers on points.customer_id = flowers.flower_id
where points.clustering = 'iris' and labels.algorithm = 'kmeans'
