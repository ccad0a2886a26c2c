name: rfm_sweep
profile: rfm_sweep
flags: {send_anonymous_usage_stats: false}

models:
  rfm_sweep:
    +materialized: table

vars:
  # The package reads this file and works out recency, frequency and monetary value in SQL.
  seg_orders: {path: made_up_orders.csv}
  seg_clusterings:
    rfm:
      log: [recency_days, frequency, monetary]
      algorithms:
        kmeans: {k: auto, k_range: [2, 20]}
