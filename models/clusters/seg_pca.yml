models:
  - name: seg_pca
    description: One row for each clustering that sets pca, component and feature.
    config:
      tags: [seg_clusters]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_pca_has_its_grain
          arguments:
            columns: [clustering, component, feature]
    columns:
      - name: clustering
        data_type: string
        description: The clustering's name in seg_clusterings.
      - name: component
        data_type: int
        description: The component, from 1.
      - name: feature
        data_type: string
        description: The feature, or one value of a text feature.
      - name: loading
        data_type: double
        description: The feature's weight in the component's unit vector.
      - name: explained_variance
        data_type: double
        description: The component's sample variance.
      - name: explained_variance_ratio
        data_type: double
        description: Its share of the total variance.
