models:
  - name: seg_segment_changes
    description: One row for each customer and as-of date on which a whole build found them in another segment than the build before.
    config:
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_segment_changes_has_its_grain
          arguments:
            columns: [customer_id, changed_on]
    columns:
      - name: customer_id
        data_type: string
        description: The customer's id on that date.
      - name: changed_on
        data_type: date
        description: The as-of date of the build that found the change.
      - name: from_segment
        data_type: string
        description: The segment before. Null on entering.
      - name: to_segment
        data_type: string
        description: The segment after. Null on leaving.
      - name: reason
        data_type: string
        description: purchase if the customer has a new one, settings if the map or the scoring settings changed, and otherwise time.
