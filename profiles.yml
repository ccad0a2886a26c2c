segmentation:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('SEG_DATABASE', 'segmentation.duckdb') }}"
      threads: 2
      # Waits about half a minute for a reader or another build to let go of the file.
      retries: {connect_attempts: 5}
      config_options:
        # BI drivers embed older DuckDB versions, which cannot open the newest file format.
        storage_compatibility_version: v1.0.0
        # Past this, DuckDB spills to disk. Its own default is most of the machine's memory.
        memory_limit: "{{ env_var('SEG_MEMORY_LIMIT', '2GB') }}"
