{% set fields = {
    "cluster_id": "int",
    "coordinates": ["double"],
    "x": "double",
    "y": "double",
    "z": "double",
} %}

with centroids as ({{ seg_findings("centroids", fields, is_shared=false) }})

select clustering, algorithm, item.cluster_id, item.coordinates, item.x, item.y, item.z
from centroids
order by clustering, algorithm, item.cluster_id
