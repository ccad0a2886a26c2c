models:
  - name: int_seg__segment_log
    description: Stored state. Everyone's segment on the feed's first date, and each difference since.
    config: {materialized: table}
