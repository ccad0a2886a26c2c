models:
  - name: seg_cluster_points
    description: One row for each clustering and customer.
    config:
      tags: [seg_clusters]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_cluster_points_has_its_grain
          arguments:
            columns: [clustering, customer_id]
    columns:
      - name: clustering
        data_type: string
        description: The clustering's name in seg_clusterings.
      - name: customer_id
        data_type: string
        description: The customer's id.
      - name: coordinates
        data_type: "{{ 'double[]' if target.type == 'duckdb' else 'array<double>' }}"
        description: The features as the algorithms saw them, after the log, scaling and PCA.
      - name: x
        data_type: double
        description: "The customer's first plot position: the first coordinate, or the first principal component where there are over three."
      - name: y
        data_type: double
        description: The second plot position. Null with one dimension.
      - name: z
        data_type: double
        description: The third plot position. Null with fewer than three dimensions.
