select clustering, customer_id, coordinates, x, y, z
from {{ seg_clustering_ref("int_seg__labelled_points") }}
where x is not null
