models:
  - name: seg_forecast_evaluation
    description: One row, with the forecast's parameters and how far to trust it. Empty when the forecast is off.
    config:
      materialized: table
      tags: [seg_forecast]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_forecast_evaluation_has_its_grain
          arguments:
            columns: []
    columns:
      - name: as_of_date
        data_type: date
        description: The last day whose orders the forecast knows.
      - name: forecast_days
        data_type: int
        description: The days after it that are forecast.
      - name: is_fitted
        data_type: boolean
        description: Whether there is a forecast.
      - name: parameters
        data_type: string
        description: The fitted model, as JSON.
      - name: backtest_date
        data_type: date
        description: The earlier date on which the forecast was made again, to test it. Null without a backtest, as are the next four columns.
      - name: customer_count
        data_type: bigint
        description: Buyers in the backtest.
      - name: auc
        data_type: double
        description: How often someone who bought again had a higher probability than someone who did not. Chance gives 0.5.
      - name: brier_skill
        data_type: double
        description: The share of squared error that the probabilities save over giving everyone the true rate. 0 or less is no skill.
      - name: revenue_error
        data_type: double
        description: Expected over actual revenue, less 1. So -0.4 is 40% too low.
      - name: note
        data_type: string
        description: How far to trust the forecast, or why there is none, in plain words.
