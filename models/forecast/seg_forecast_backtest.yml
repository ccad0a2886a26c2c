models:
  - name: seg_forecast_backtest
    description: One row for each ranking and tenth of the buyers on the backtest's date, with the forecast made then and what followed.
    config:
      materialized: table
      tags: [seg_forecast]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_forecast_backtest_has_its_grain
          arguments:
            columns: [ranking, decile]
    columns:
      - name: ranking
        data_type: string
        description: What ranks the buyers, which is forecast (expected revenue), past_spend or segment.
      - name: decile
        data_type: int
        description: The tenth, from 1 for the best to 10.
      - name: customer_count
        data_type: bigint
        description: Buyers in it.
      - name: expected_buyers
        data_type: double
        description: How many of them the forecast expected to buy again.
      - name: actual_buyers
        data_type: bigint
        description: How many did, up to the as-of date.
      - name: expected_revenue
        data_type: double
        description: What the forecast expected them to spend.
      - name: actual_revenue
        data_type: decimal(38,4)
        description: What they spent, less refunds.
      - name: revenue_share
        data_type: double
        description: That as a share of all ten tenths'. Null unless their total is above 0.
