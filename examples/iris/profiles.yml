iris:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('SEG_DATABASE', 'iris.duckdb') }}"
      threads: 2
