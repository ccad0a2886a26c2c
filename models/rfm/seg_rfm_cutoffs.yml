models:
  - name: seg_rfm_cutoffs
    description: One row for each score group, metric and score that some customer holds.
    config:
      tags: [seg_rfm]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_rfm_cutoffs_has_its_grain
          arguments:
            columns: [score_group, metric, score]
            nullable: [score_group]
    columns:
      - name: metric
        data_type: string
        description: recency, frequency or monetary.
      - name: score
        data_type: int
        description: The score.
      - name: min_value
        data_type: decimal(18,4)
        description: The lowest value among customers with this score.
      - name: max_value
        data_type: decimal(18,4)
        description: The highest value among customers with this score.
      - name: customer_count
        data_type: bigint
        description: Customers with this score.
      - name: score_group
        data_type: string
        description: The group under seg_score_by that these customers are scored against. Null without that setting.
