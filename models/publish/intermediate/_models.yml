models:
  - name: int_seg__export_plan
    description: The tables to publish, in order.
    config: &exporting
      materialized: table
      enabled: "{{ (var('seg_export_path', none) is not none) | as_bool }}"
  - name: int_seg__published_files
    description: The files that the latest build published.
    config: *exporting
