rfm_sweep:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('SEG_DATABASE', 'rfm_sweep.duckdb') }}"
      threads: 2
