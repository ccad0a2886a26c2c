models:
  - name: int_seg__customer_days
    description: Each customer's net amount on each day, up to the as-of date and whatever the lookback.
    config: {materialized: table}
  - name: int_seg__forecast_dates
    description: The as-of date and the backtest's, each with the season that lay ahead of it.
    config: {materialized: table}
  - name: int_seg__forecast_buyers
    description: Each buyer on each of those two dates, and what they did next.
    config: {materialized: table}
  - name: int_seg__forecast_snapshots
    description: The sample that each date's forecast is fitted on, as it was then and on six earlier dates.
    config: {materialized: table}
  - name: int_seg__forecast_fits
    description: Each date's fitted forecast, or the reason that it has none.
    config:
      materialized: table
      enabled: "{{ target.type != 'postgres' and var('seg_forecast', true) is not false }}"
  - name: int_seg__forecast_scores
    description: Each buyer's forecast on each date.
    config:
      materialized: table
      enabled: "{{ target.type != 'postgres' and var('seg_forecast', true) is not false }}"
  - name: int_seg__forecast_outcomes
    description: Each buyer on the backtest's date, with their forecast and what they did.
    config: {materialized: table}
  - name: int_seg__forecast_accuracy
    description: The backtest's measures, in one row.
