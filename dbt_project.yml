name: segmentation
version: "0.1.1"
require-dbt-version: [">=1.11.0", "<2.0.0"]
profile: segmentation

model-paths: [models, python_models]
clean-targets: [target, dbt_packages]

flags:
  send_anonymous_usage_stats: false

models:
  segmentation:
    +materialized: table
    +schema: seg_internal
    +tags: [segmentation]
    staging:
      +materialized: view
    marts:
      +schema: null
      +persist_docs: {relation: true, columns: true}
      rfm:
        +tags: [seg_rfm]
      clusters:
        +tags: [seg_clusters]

seeds:
  segmentation:
    +schema: seg_internal
    +tags: [segmentation]

data_tests:
  segmentation:
    +tags: [segmentation]
