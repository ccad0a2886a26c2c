-- Species is described and never fitted, so this shows how much of it the measurements recover.
select cluster_id, value as species, customer_count as flower_count
from {{ ref("seg_cluster_breakdown") }}
where clustering = 'iris' and algorithm = 'kmeans' and feature = 'species'
order by cluster_id, species
