-- depends_on: {{ ref("int_seg__feature_stats") }}
{{ seg_cluster_stats("kmeans") }}
