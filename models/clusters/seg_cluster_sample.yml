models:
  - name: seg_cluster_sample
    description: One row for each clustering, sampled customer and column that has a value. Up to 5,000 customers of each clustering are picked by a hash of the id, for charts in real units.
    config:
      tags: [seg_clusters]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_cluster_sample_has_its_grain
          arguments:
            columns: [clustering, customer_id, feature]
    columns:
      - name: clustering
        data_type: string
        description: The clustering's name in seg_clusterings.
      - name: customer_id
        data_type: string
        description: The customer's id.
      - name: feature
        data_type: string
        description: The column's name.
      - name: number_value
        data_type: double
        description: The value in the column's own units. Null for a text column.
      - name: text_value
        data_type: string
        description: The value of a text column. Null for a numeric one.
