rfm_sweep:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: rfm_sweep.duckdb
      threads: 2
