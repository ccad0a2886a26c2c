# An ordinary DuckDB profile. The package needs nothing added to it.
host_project:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: warehouse.duckdb
