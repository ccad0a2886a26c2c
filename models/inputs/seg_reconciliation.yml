models:
  - name: seg_reconciliation
    description: One row for each disposition and status. The rows add up to the input.
    config:
      tags: [seg_rfm]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_reconciliation_has_its_grain
          arguments:
            columns: [disposition, status]
            nullable: [status]
    columns:
      - name: disposition
        data_type: string
        description: counted, or the first reason to leave the rows out.
      - name: status
        data_type: string
        description: The order status, in lower case.
      - name: row_count
        data_type: bigint
        description: Input rows. For Olist, orders.
      - name: amount
        data_type: decimal(38,4)
        description: Their money, less refunded_amount.
      - name: refunded_amount
        data_type: decimal(38,4)
        description: What the input's column of refunds took off. With amount, it adds up to the input's money.
