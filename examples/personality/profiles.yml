personality:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: personality.duckdb
      threads: 2
