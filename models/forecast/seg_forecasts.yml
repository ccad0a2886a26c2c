models:
  - name: seg_forecasts
    description: One row for each buyer, with what to expect of them after the as-of date. Where the figures are null, seg_forecast_evaluation says why.
    config:
      materialized: table
      tags: [seg_forecast]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_forecasts_has_its_grain
          arguments:
            columns: [customer_id]
    columns:
      - name: customer_id
        data_type: string
        description: The customer's id.
      - name: purchase_probability
        data_type: double
        description: The chance that they buy within the forecast's days.
      - name: expected_purchases
        data_type: double
        description: On how many of those days they will buy, on average.
      - name: expected_revenue
        data_type: double
        description: What they will spend in those days less refunds, on average.
      - name: expected_year_revenue
        data_type: double
        description: The same for the next 365 days.
