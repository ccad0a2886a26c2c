models:
  - name: seg_cohorts
    description: One row for each month of first purchase and each month since, whatever the lookback. Empty for a table of totals.
    config:
      tags: [seg_rfm]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_cohorts_has_its_grain
          arguments:
            columns: [cohort_month, month_number]
    columns:
      - name: cohort_month
        data_type: date
        description: The first day of the month of the first purchase.
      - name: month_number
        data_type: int
        description: Calendar months since then, from 0.
      - name: cohort_size
        data_type: bigint
        description: Customers in the cohort.
      - name: buyer_count
        data_type: bigint
        description: Those of them with a purchase in this month.
      - name: retention_rate
        data_type: &double "{{ 'float8' if target.type == 'postgres' else 'double' }}"
        description: Their share of the cohort, from 0 to 1.
      - name: revenue
        data_type: decimal(38,4)
        description: The cohort's purchases less refunds in this month.
      - name: cumulative_revenue_per_customer
        data_type: *double
        description: The cohort's revenue up to and including this month, divided by its size.
      - name: is_complete
        data_type: boolean
        description: Whether the month's last day is on or before the as-of date.
