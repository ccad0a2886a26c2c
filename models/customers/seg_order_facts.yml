models:
  - name: seg_order_facts
    description: One row for each counted order, with its attributes. Rows without an order id are one order for each customer and day.
    config:
      tags: [seg_rfm]
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_order_facts_has_its_grain
          arguments:
            columns: [customer_id, order_id, order_date]
            nullable: [order_id]
      - segmentation.seg_holds_the_counted_money:
          name: seg_order_facts_holds_the_counted_money
          arguments:
            column_name: amount
    columns:
      - name: order_id
        data_type: string
        description: The order's id. Null where the input has none.
      - name: customer_id
        data_type: string
        description: The customer's id.
      - name: order_date
        data_type: date
        description: The date of the order's first counted purchase, or of the refund.
      - name: ordered_at
        data_type: timestamp
        description: The same with the time of day.
      - name: amount
        data_type: decimal(18,4)
        description: The sum of the order's counted rows, refunds included.
      - name: line_count
        data_type: bigint
        description: The order's counted rows and further lines.
      - name: is_refund
        data_type: boolean
        description: Whether the order holds only refunds.
      - name: segment
        data_type: string
        description: The customer's segment on the as-of date.
