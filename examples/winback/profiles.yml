winback:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: winback.duckdb
      threads: 2
