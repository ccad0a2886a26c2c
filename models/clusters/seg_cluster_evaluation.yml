models:
  - name: seg_cluster_evaluation
    description: One row for each clustering and algorithm. Measures are taken on the fitted rows, without noise and in the method's own distance, and are null where undefined.
    config:
      tags: [seg_clusters]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_cluster_evaluation_has_its_grain
          arguments:
            columns: [clustering, algorithm]
    columns:
      - name: clustering
        data_type: string
        description: The clustering's name in seg_clusterings.
      - name: algorithm
        data_type: string
        description: The method, as named under algorithms.
      - name: cluster_count
        data_type: int
        description: Clusters that have customers, without noise.
      - name: customer_count
        data_type: bigint
        description: Customers labelled.
      - name: fitted_count
        data_type: bigint
        description: Customers that the model was fitted on.
      - name: noise_share
        data_type: double
        description: The share of customers in no cluster.
      - name: silhouette
        data_type: double
        description: The mean silhouette, from -1 to 1. Higher is better.
      - name: davies_bouldin
        data_type: double
        description: The Davies-Bouldin index at the fit. Lower is better.
      - name: calinski_harabasz
        data_type: double
        description: The Calinski-Harabasz index at the fit. Higher is better.
      - name: inertia
        data_type: double
        description: The sum of squared distances to the centroids at the fit.
      - name: stability
        data_type: double
        description: The mean adjusted Rand index between fits on resamples. 1 is full agreement.
      - name: parameters
        data_type: string
        description: The algorithm's parameters as resolved, as JSON.
      - name: is_frozen
        data_type: boolean
        description: Whether the labels come from a frozen model.
      - name: estimated
        data_type: string
        description: What was sampled or estimated.
      - name: note
        data_type: string
        description: Why to distrust this result, or why there is none.
