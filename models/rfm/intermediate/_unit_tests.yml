# Unit tests check this package's own logic, so a project that installs it does not run them.
unit_tests:
  - name: seg_bins_keep_ties_together
    description: Eight customers with one order share a bin, and the other two still get their own.
    model: int_seg__bin_bounds
    config:
      enabled: "{{ project_name == 'segmentation' }}"
    overrides:
      vars: {seg_score_levels: 5}
    given:
      - input: ref('int_seg__ranked_values')
        rows:
          - {as_of_date: 2024-01-31, metric: frequency, value: 1, place: 1, customers_so_far: 8}
          - {as_of_date: 2024-01-31, metric: frequency, value: 2, place: 2, customers_so_far: 9}
          - {as_of_date: 2024-01-31, metric: frequency, value: 5, place: 3, customers_so_far: 10}
    expect:
      rows:
        - {bin: 1, upper_bound: 1}
        - {bin: 2, upper_bound: 2}
        - {bin: 3, upper_bound: 5}
