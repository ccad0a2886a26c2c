models:
  - name: seg_cluster_centroids
    description: One row for each clustering, algorithm and cluster, without noise.
    config:
      tags: [seg_clusters]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_cluster_centroids_has_its_grain
          arguments:
            columns: [clustering, algorithm, cluster_id]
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
      - name: coordinates
        data_type: "{{ 'double[]' if target.type == 'duckdb' else 'array<double>' }}"
        description: The mean of the cluster's fitted customers, or the method's own centre, such as a median or a medoid.
      - name: x
        data_type: double
        description: "The centroid's first plot position: the first coordinate, or the first principal component where there are over three."
      - name: y
        data_type: double
        description: The second plot position. Null with one dimension.
      - name: z
        data_type: double
        description: The third plot position. Null with fewer than three dimensions.
