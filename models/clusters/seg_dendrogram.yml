models:
  - name: seg_dendrogram
    description: One row for each clustering and top merge of its agglomerative tree.
    config:
      tags: [seg_clusters]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_dendrogram_has_its_grain
          arguments:
            columns: [clustering, merge_id]
    columns:
      - name: clustering
        data_type: string
        description: The clustering's name in seg_clusterings.
      - name: merge_id
        data_type: int
        description: The merge, from 1 at the root.
      - name: height
        data_type: double
        description: The linkage distance between the two branches.
      - name: size
        data_type: bigint
        description: Fitted customers under the merge.
      - name: left_id
        data_type: int
        description: The left branch's merge_id. Null where it is not among the top merges.
      - name: right_id
        data_type: int
        description: The right branch's merge_id. Null where it is not among the top merges.
      - name: left_size
        data_type: bigint
        description: Fitted customers in the left branch.
      - name: right_size
        data_type: bigint
        description: Fitted customers in the right branch.
      - name: left_cluster_id
        data_type: int
        description: The cluster that holds all of the left branch, if one does.
      - name: right_cluster_id
        data_type: int
        description: The cluster that holds all of the right branch, if one does.
