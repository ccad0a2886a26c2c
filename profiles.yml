segmentation:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('SEG_DATABASE', 'segmentation.duckdb') }}"
      threads: 2
      # Waits a minute for a reader or another build to let go of the file.
      plugins: [{module: dbt_segmentation.engines.wait_for_lock}]
      config_options:
        # BI drivers embed older DuckDB versions, which cannot open the newest file format.
        storage_compatibility_version: v1.0.0
        # Past this, DuckDB spills to disk. Its own default is most of the machine's memory.
        memory_limit: "{{ env_var('SEG_MEMORY_LIMIT', '2GB') }}"
    postgres:
      type: postgres
      host: "{{ env_var('PGHOST', 'localhost') }}"
      port: "{{ env_var('PGPORT', '5432') | int }}"
      user: "{{ env_var('PGUSER', 'postgres') }}"
      password: "{{ env_var('PGPASSWORD', '') }}"
      dbname: "{{ env_var('PGDATABASE', 'postgres') }}"
      schema: main
      threads: 4
    spark:
      type: seg_spark
      # A master URL, or a Spark Connect address (sc://...).
      host: "{{ env_var('SEG_SPARK_MASTER', 'local[*]') }}"
      path: "{{ env_var('SEG_DATABASE', 'segmentation.spark') }}"
      schema: main
      threads: 4
      server_side_parameters:
        spark.driver.memory: "{{ env_var('SEG_SPARK_DRIVER_MEMORY', '4g') }}"
        spark.sql.shuffle.partitions: "{{ env_var('SEG_SPARK_PARTITIONS', '') }}"
