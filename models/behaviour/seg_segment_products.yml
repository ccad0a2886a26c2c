models:
  - name: seg_segment_products
    description: One row for each segment and each product that its customers bought or returned.
    config:
      tags: [seg_rfm]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_segment_products_has_its_grain
          arguments:
            columns: [segment, product]
      - segmentation.seg_holds_the_counted_money:
          name: seg_segment_products_holds_the_counted_money
          arguments:
            column_name: revenue
    columns:
      - name: segment
        data_type: string
        description: The customers' segment on the as-of date.
      - name: product
        data_type: string
        description: The product, or (unknown) for lines without one.
      - name: buyer_count
        data_type: bigint
        description: Customers of the segment with a purchase of the product.
      - name: revenue
        data_type: decimal(38,4)
        description: The segment's purchases of the product, less refunds.
      - name: buyer_share
        data_type: &double "{{ 'float8' if target.type == 'postgres' else 'double' }}"
        description: The buyers' share of the segment, from 0 to 1.
      - name: lift
        data_type: *double
        description: That share divided by the same share of all customers. Null below ten buyers.
