models:
  - name: seg_build
    description: One row about the latest build that made every public table.
    config:
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_build_has_its_grain
          arguments:
            columns: []
    columns:
      - name: built_at
        data_type: timestamp
        description: When the build started, in UTC.
      - name: build_id
        data_type: string
        description: dbt's id for the run.
      - name: version
        data_type: string
        description: The package's version.
      - name: is_demo
        data_type: boolean
        description: Whether the tables hold the made-up demo shop.
      - name: order_source
        data_type: string
        description: "Where the orders came from: orders, olist, demo or none."
      - name: as_of_date
        data_type: date
        description: The date on which customers are scored.
      - name: settings
        data_type: string
        description: Every setting in effect, as JSON.
