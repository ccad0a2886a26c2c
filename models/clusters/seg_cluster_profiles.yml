models:
  - name: seg_cluster_profiles
    description: One row for each clustering, algorithm, cluster and numeric column.
    config:
      tags: [seg_clusters]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_cluster_profiles_has_its_grain
          arguments:
            columns: [clustering, algorithm, cluster_id, feature]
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
      - name: is_feature
        data_type: boolean
        description: False for a column that is only described.
      - name: value_count
        data_type: bigint
        description: Customers in the cluster who have a value.
      - name: mean
        data_type: double
        description: The mean in the cluster, in the column's own units.
      - name: min
        data_type: double
        description: The smallest value.
      - name: lower_quartile
        data_type: double
        description: The 25th percentile, interpolated.
      - name: median
        data_type: double
        description: The median.
      - name: upper_quartile
        data_type: double
        description: The 75th percentile, interpolated.
      - name: max
        data_type: double
        description: The largest value.
      - name: relative_importance
        data_type: double
        description: The cluster's mean over the mean of all customers. Null where that is zero.
