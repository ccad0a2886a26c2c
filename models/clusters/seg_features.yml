models:
  - name: seg_features
    description: One row for each clustering and column. Skewness and outliers are as at the fit, on rows without gaps; the rest covers today's customers.
    config:
      tags: [seg_clusters]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_features_has_its_grain
          arguments:
            columns: [clustering, feature]
    columns:
      - name: clustering
        data_type: string
        description: The clustering's name in seg_clusterings.
      - name: feature
        data_type: string
        description: The column's name.
      - name: position
        data_type: int
        description: Its place among the features and then the described columns.
      - name: is_feature
        data_type: boolean
        description: False for a column that is only described.
      - name: is_text
        data_type: boolean
        description: Whether it holds text.
      - name: transform
        data_type: string
        description: log, none, one-hot, presence, left out or described only.
      - name: skewness
        data_type: double
        description: The population skewness before the log.
      - name: skew_statistic
        data_type: double
        description: The z-score of D'Agostino's test for it. Null below eight rows.
      - name: skew_p_value
        data_type: double
        description: That test's two-sided p-value.
      - name: skewness_after
        data_type: double
        description: The skewness after the transform.
      - name: skew_statistic_after
        data_type: double
        description: The test's z-score after the transform.
      - name: skew_p_value_after
        data_type: double
        description: The test's p-value after the transform.
      - name: deviation
        data_type: double
        description: The population standard deviation.
      - name: mean
        data_type: double
        description: The mean of all customers, in the column's own units.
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
      - name: missing_count
        data_type: bigint
        description: Customers without a value.
      - name: outlier_count
        data_type: bigint
        description: Customers whom this feature's fence kept out of the fit.
      - name: note
        data_type: string
        description: Why the feature was left out, or that its rare values were pooled.
