models:
  - name: seg_feature_correlations
    description: One row for each clustering and ordered pair of numeric columns that vary, described ones included.
    config:
      tags: [seg_clusters]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_feature_correlations_has_its_grain
          arguments:
            columns: [clustering, feature_a, feature_b]
    columns:
      - name: clustering
        data_type: string
        description: The clustering's name in seg_clusterings.
      - name: feature_a
        data_type: string
        description: One column.
      - name: feature_b
        data_type: string
        description: The other.
      - name: correlation
        data_type: double
        description: Pearson's correlation in the original units, over customers who have both.
