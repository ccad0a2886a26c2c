models:
  - name: seg_cluster_labels
    description: One row for each clustering, algorithm and customer.
    config:
      tags: [seg_clusters]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_cluster_labels_has_its_grain
          arguments:
            columns: [clustering, algorithm, customer_id]
    columns:
      - name: clustering
        data_type: string
        description: The clustering's name in seg_clusterings.
      - name: algorithm
        data_type: string
        description: The method, as named under algorithms.
      - name: customer_id
        data_type: string
        description: The customer's id.
      - name: cluster_id
        data_type: int
        description: The cluster's number, which later builds keep. Noise is -1.
      - name: is_fitted
        data_type: boolean
        description: "False for a customer who was labelled but not fitted: an outlier, one with a missing feature, one outside the sample or one new since a frozen fit."
      - name: distance
        data_type: double
        description: The distance to the cluster's centre, in coordinates and in the method's own distance. Null for noise.
      - name: silhouette
        data_type: double
        description: From -1, nearer another cluster, to 1, well inside this one. Null for noise.
      - name: probability
        data_type: double
        description: The chance that the customer belongs to this cluster, for a method that gives one.
