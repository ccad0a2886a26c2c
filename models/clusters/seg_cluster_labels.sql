select clustering, algorithm, customer_id, cluster_id, is_fitted, distance, silhouette, probability
from {{ seg_clustering_ref("int_seg__labelled_points") }}
