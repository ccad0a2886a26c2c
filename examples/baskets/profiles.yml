baskets:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: baskets.duckdb
      threads: 2
