models:
  - name: int_seg__segment_map
    description: The segment map in effect.
    config: &table {materialized: table}
  - name: int_seg__segment_codes
    description: Every possible code, with its segment.
    config: *table
  - name: int_seg__order_days
    description: The usable rows, added up for each order and day.
  - name: int_seg__rfm_changes
    description: How each customer's totals change on each date to score.
  - name: int_seg__score_groups
    description: Each customer's value of seg_score_by.
  - name: int_seg__rfm_spans
    description: Each customer's running totals, and the dates on which they hold.
    config: *table
  - name: int_seg__populations
    description: The date and score group that each customer is scored against.
    config: *table
  - name: int_seg__ranked_values
    description: Each metric's distinct values, in rising order.
    config: *table
  - name: int_seg__bin_bounds
    description: The upper bound of every bin but the last.
    config: *table
  - name: int_seg__score_bounds
    description: Each population's bounds, side by side.
    config: *table
  - name: int_seg__outlier_fences
    description: The range outside which a value is an outlier.
    config: *table
  - name: int_seg__rfm_scores
    description: Scores and segments on each date to score.
  - name: int_seg__backtest_outcomes
    description: Each customer's scores on the backtest's date, and what they did afterwards.
  - name: int_seg__segment_moves
    description: Each arrival, change of segment and departure between two dates of the history.
    config: *table
