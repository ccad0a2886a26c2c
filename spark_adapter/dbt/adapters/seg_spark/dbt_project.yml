name: dbt_seg_spark
config-version: 2
macro-paths: [macros]
