# Unit tests check this package's own logic, so they run only in its own demo build.
unit_tests:
  - name: seg_bins_keep_ties_together
    description: Eight customers with one order share a bin, and the other two still get their own.
    model: int_seg__bin_bounds
    config: &own
      enabled: "{{ project_name == 'segmentation' and not var('seg_orders', none) and not var('seg_olist', none) and not var('seg_clusterings', none) }}"
    overrides:
      vars: {seg_score_levels: 5}
    given:
      - input: ref('int_seg__ranked_values')
        rows:
          - {population: 1, metric: frequency, value: 1, place: 1, customers_so_far: 8}
          - {population: 1, metric: frequency, value: 2, place: 2, customers_so_far: 9}
          - {population: 1, metric: frequency, value: 5, place: 3, customers_so_far: 10}
    expect:
      rows:
        - {bin: 1, upper_bound: 1}
        - {bin: 2, upper_bound: 2}
        - {bin: 3, upper_bound: 5}

  - name: seg_fences_lie_beyond_the_percentiles
    description: Of eleven values, the 5th percentile is 5 and the 95th is 55, so the span is 50.
    model: int_seg__outlier_fences
    config: *own
    given:
      - input: ref('int_seg__ranked_values')
        rows:
          - {population: 1, metric: monetary, value: 0, customers_so_far: 1}
          - {population: 1, metric: monetary, value: 10, customers_so_far: 10}
          - {population: 1, metric: monetary, value: 100, customers_so_far: 11}
    expect:
      rows:
        - {metric: monetary, low: -70, high: 130}
