name: segmentation
version: "0.2.0"
require-dbt-version: [">=1.11.0", "<2.0.0"]
profile: segmentation

clean-targets: [target, dbt_packages]

flags:
  send_anonymous_usage_stats: false

on-run-start: "{{ segmentation.seg_start_run() }}"
on-run-end: "{{ segmentation.seg_end_run(results) }}"

models:
  segmentation:
    +materialized: table
    +tags: [segmentation]
    +post-hook: "{{ segmentation.seg_analyze() }}"
    +persist_docs: {relation: true, columns: true}
    inputs: &feature
      intermediate: &internal
        +schema: seg_internal
        +persist_docs: {relation: false, columns: false}
        +docs: {show: false}
    rfm: *feature
    behaviour: *feature
    customers: *feature
    publish: *feature
    campaigns: *feature
    clusters: &python_feature
      +enabled: "{{ target.type != 'postgres' }}"
      intermediate: *internal
    forecast: *python_feature

seeds:
  segmentation:
    +schema: seg_internal
    +tags: [segmentation]

data_tests:
  segmentation:
    +tags: [segmentation]
