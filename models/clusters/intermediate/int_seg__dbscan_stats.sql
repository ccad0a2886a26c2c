-- depends_on: {{ ref("int_seg__agglomerative_stats") }}
{{ seg_cluster_stats("dbscan") }}
