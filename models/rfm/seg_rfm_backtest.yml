models:
  - name: seg_rfm_backtest
    description: One row for each segment as scored seg_backtest_days before the as-of date, with what its customers did next.
    config:
      tags: [seg_rfm]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_rfm_backtest_has_its_grain
          arguments:
            columns: [segment]
    columns:
      - name: segment
        data_type: string
        description: The segment on the earlier date.
      - name: as_of_date
        data_type: date
        description: The earlier date.
      - name: customer_count
        data_type: bigint
        description: Customers in the segment then.
      - name: returning_count
        data_type: bigint
        description: Those who purchased again, up to the latest as-of date.
      - name: return_rate
        data_type: &double "{{ 'float8' if target.type == 'postgres' else 'double' }}"
        description: Their share of the segment.
      - name: return_rate_low
        data_type: *double
        description: The lower end of the rate's 95% Wilson interval.
      - name: return_rate_high
        data_type: *double
        description: The upper end of that interval.
      - name: later_revenue
        data_type: decimal(38,4)
        description: The segment's later purchases less refunds.
      - name: later_revenue_per_customer
        data_type: *double
        description: The same for each customer, returning or not.
      - name: lift
        data_type: *double
        description: The return rate over that of all customers. Null below ten returners.
