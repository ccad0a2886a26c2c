models:
  - name: seg_cluster_breakdown
    description: One row for each clustering, algorithm, cluster, column and value, for text columns and for whole numbers that span at most 20.
    config:
      tags: [seg_clusters]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_cluster_breakdown_has_its_grain
          arguments:
            columns: [clustering, algorithm, cluster_id, feature, value]
            nullable: [value]
    columns:
      - name: clustering
        data_type: string
        description: The clustering's name in seg_clusterings.
      - name: algorithm
        data_type: string
        description: The method, as named under algorithms.
      - name: cluster_id
        data_type: int
        description: The cluster's number, which later builds keep. Noise is -1.
      - name: feature
        data_type: string
        description: The column's name.
      - name: value
        data_type: string
        description: The value. Those beyond a column's 50 commonest are (other), and a missing one is null.
      - name: customer_count
        data_type: bigint
        description: Customers in the cluster with this value.
      - name: customer_share
        data_type: double
        description: Their share of the cluster.
