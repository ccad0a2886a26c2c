models:
  - name: seg_rfm_segments
    description: One row for each segment that has customers.
    config:
      tags: [seg_rfm]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_rfm_segments_has_its_grain
          arguments:
            columns: [segment]
    columns:
      - name: segment
        data_type: string
        description: The segment's name.
      - name: customer_count
        data_type: bigint
        description: Customers in the segment.
      - name: customer_share
        data_type: &double "{{ 'float8' if target.type == 'postgres' else 'double' }}"
        description: Their share of all customers, from 0 to 1.
      - name: revenue
        data_type: decimal(38,4)
        description: Their purchases less refunds.
      - name: revenue_share
        data_type: *double
        description: Their share of all revenue.
      - name: expected_revenue
        data_type: *double
        description: What the forecast expects them to spend in its days. Null without a forecast.
      - name: one_time_share
        data_type: *double
        description: The share of them who ordered once.
      - name: mean_recency_days
        data_type: *double
        description: The mean days since the latest purchase.
      - name: median_recency_days
        data_type: *double
        description: The median days since the latest purchase.
      - name: min_recency_days
        data_type: int
        description: The lowest days since the latest purchase.
      - name: max_recency_days
        data_type: int
        description: The highest days since the latest purchase.
      - name: mean_frequency
        data_type: *double
        description: The mean number of orders.
      - name: median_frequency
        data_type: *double
        description: The median number of orders.
      - name: min_frequency
        data_type: bigint
        description: The lowest number of orders.
      - name: max_frequency
        data_type: bigint
        description: The highest number of orders.
      - name: mean_monetary
        data_type: *double
        description: The mean spend.
      - name: median_monetary
        data_type: *double
        description: The median spend.
      - name: min_monetary
        data_type: decimal(18,4)
        description: The lowest spend.
      - name: max_monetary
        data_type: decimal(18,4)
        description: The highest spend.
      - name: segment_order
        data_type: int
        description: The segment's place in the map, for sorting.
      - name: meaning
        data_type: string
        description: Who is in the segment.
      - name: suggested_action
        data_type: string
        description: What to do about them.
      - name: description
        data_type: string
        description: The range of the members' recency, frequency and spend, in words.
