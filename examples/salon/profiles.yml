salon:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: salon.duckdb
      threads: 2
