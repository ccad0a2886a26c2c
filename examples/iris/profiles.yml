iris:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: iris.duckdb
      threads: 2
