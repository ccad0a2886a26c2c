-- depends_on: {{ ref("int_seg__kmeans_stats") }}
{{ seg_cluster_stats("agglomerative") }}
