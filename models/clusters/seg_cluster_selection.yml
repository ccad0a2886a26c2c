models:
  - name: seg_cluster_selection
    description: One row for each clustering and k that k-means tried.
    config:
      tags: [seg_clusters]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_cluster_selection_has_its_grain
          arguments:
            columns: [clustering, k]
    columns:
      - name: clustering
        data_type: string
        description: The clustering's name in seg_clusterings.
      - name: k
        data_type: int
        description: The number of clusters, from 1.
      - name: inertia
        data_type: double
        description: The sum of squared distances to the centroids.
      - name: silhouette
        data_type: double
        description: The mean silhouette. Null for k = 1.
      - name: is_estimated
        data_type: boolean
        description: Whether the two figures come from groups of rows or a sample.
      - name: is_chosen
        data_type: boolean
        description: Whether this k is used.
      - name: reason
        data_type: string
        description: Why, on the chosen row.
