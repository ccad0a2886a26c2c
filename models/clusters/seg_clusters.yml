models:
  - name: seg_clusters
    description: One row for each clustering, algorithm and cluster.
    config:
      tags: [seg_clusters]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_clusters_has_its_grain
          arguments:
            columns: [clustering, algorithm, cluster_name]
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
      - name: cluster_name
        data_type: string
        description: What most sets the cluster apart, in words. Distinct within a result.
      - name: customer_count
        data_type: bigint
        description: Customers in the cluster.
      - name: customer_share
        data_type: double
        description: Their share of the clustering's customers, from 0 to 1.
      - name: revenue
        data_type: decimal(38,4)
        description: Their monetary value. Null unless all of the clustering's customers are in seg_rfm_customers.
      - name: revenue_share
        data_type: double
        description: Their share of the clustering's revenue.
      - name: expected_revenue
        data_type: double
        description: What the forecast expects them to spend in its days. Null without a forecast, and wherever revenue is.
      - name: silhouette
        data_type: double
        description: The mean silhouette of the cluster's fitted customers.
      - name: rule
        data_type: string
        description: A SQL condition on the source's columns that picks out the cluster. The rules of one result do not overlap. Null where no short rule finds any of it, and beyond the 200 largest clusters.
      - name: rule_precision
        data_type: double
        description: The share of the customers whom the rule picks that are in the cluster.
      - name: rule_recall
        data_type: double
        description: The share of the cluster that the rule picks.
      - name: medoid_customer_id
        data_type: string
        description: The customer at the cluster's centre, for a method whose centres are real customers.
      - name: is_primary
        data_type: boolean
        description: Whether this is the clustering's main result, the one that its names setting refers to.
