select clustering, algorithm, customer_id, cluster_id, is_fitted, distance, silhouette
from {{ ref("int_seg__labels") }}
