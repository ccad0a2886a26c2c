salon:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('SEG_DATABASE', 'salon.duckdb') }}"
      threads: 2
