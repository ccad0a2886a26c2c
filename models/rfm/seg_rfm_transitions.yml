models:
  - name: seg_rfm_transitions
    description: One row for each period of the history and pair of segments, those who stayed included.
    config:
      tags: [seg_rfm]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_rfm_transitions_has_its_grain
          arguments:
            columns: [to_date, from_segment, to_segment]
            nullable: [from_segment, to_segment]
    columns:
      - name: from_date
        data_type: date
        description: The earlier history date.
      - name: to_date
        data_type: date
        description: The next history date.
      - name: from_segment
        data_type: string
        description: The segment on from_date. Null for a newcomer.
      - name: to_segment
        data_type: string
        description: The segment on to_date. Null for one who left the lookback.
      - name: customer_count
        data_type: bigint
        description: Customers who made this move.
      - name: monetary
        data_type: decimal(38,4)
        description: Their monetary value on to_date, or on from_date for those who left.
