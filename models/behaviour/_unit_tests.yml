unit_tests:
  - name: seg_tenure_ignores_the_lookback_and_refunds_do_not
    model: seg_customer_features
    config: &own
      enabled: "{{ project_name == 'segmentation' and not var('seg_orders', none) and not var('seg_olist', none) and not var('seg_clusterings', none) }}"
    given:
      - input: ref('seg_rfm_customers')
        format: csv
        rows: |
          customer_id,as_of_date,first_order_date,last_order_date,frequency,monetary
          old hand,2024-03-31,2024-03-01,2024-03-16,3,75
          once,2024-03-31,2024-03-21,2024-03-21,1,40
          paid out,2024-03-31,2024-03-31,2024-03-31,1,-10
      - input: ref('int_seg__as_of_dates')
        rows:
          - {as_of_date: 2024-03-31, first_date: 2024-03-01, age: 0}
          - {as_of_date: 2024-02-29, first_date: 2024-01-30, age: 1}
      - input: ref('int_seg__last_order_day')
        rows: [{holds_totals: false}]
      - input: ref('int_seg__order_rows')
        format: csv
        rows: |
          customer_id,order_date,amount,refunded_amount,is_refund,exclusion
          old hand,2023-12-01,9,0,false,excluded_status
          old hand,2024-01-01,-9,0,true,
          old hand,2024-01-31,90,9,false,
          old hand,2024-03-01,30,10,false,
          old hand,2024-03-20,-15,0,true,
          old hand,2024-04-01,-9,0,true,
          once,2024-03-21,40,0,false,
          paid out,2024-03-31,-30,0,true,
      - input: ref('int_seg__customer_products')
        format: csv
        rows: |
          customer_id,product,revenue,is_buyer
          old hand,(unknown),40,true
          old hand,mug,20,true
          old hand,Pan,20,true
          old hand,lid,-5,false
          once,(unknown),40,true
          paid out,mug,-10,true
    expect:
      format: csv
      rows: |
        customer_id,tenure_days,average_order_value,days_between_orders,refund_share,product_count,favourite_product
        old hand,60,25,7.5,0.25,2,Pan
        once,10,40,,0,0,
        paid out,0,-10,,1,1,

  - name: seg_totals_say_nothing_of_tenure_or_cadence
    model: seg_customer_features
    config: *own
    overrides:
      macros: {seg_has_products: false}
    given:
      - input: ref('seg_rfm_customers')
        rows:
          - {as_of_date: 2024-03-31, first_order_date: 2024-03-20, last_order_date: 2024-03-20, frequency: 12, monetary: 900}
      - input: ref('int_seg__last_order_day')
        rows: [{holds_totals: true}]
      - {input: ref('int_seg__as_of_dates'), rows: []}
      - {input: ref('int_seg__order_rows'), rows: []}
      - {input: ref('int_seg__customer_products'), rows: []}
    expect:
      rows:
        - {tenure_days: null, days_between_orders: null, average_order_value: 75, product_count: null}

  - name: seg_a_cohort_has_every_month
    description: Nobody buys in January, a refund is no purchase, and February 2024 ends on the 29th.
    model: seg_cohorts
    config: *own
    given:
      - {input: ref('int_seg__accepted_input'), rows: []}
      - input: ref('int_seg__as_of_dates')
        rows: [{as_of_date: 2024-02-28, first_date: 2024-02-01, age: 0, is_history: true}]
      - input: ref('int_seg__order_rows')
        format: csv
        rows: &cohort_orders |
          customer_id,order_date,amount,is_refund,exclusion
          a,2023-10-05,-2,true,
          a,2023-11-30,10,false,
          a,2023-12-01,5,false,
          a,2023-12-02,5,false,
          b,2023-09-01,99,false,excluded_status
          b,2023-11-01,20,false,
          b,2024-02-01,-4,true,
          b,2024-02-29,99,false,
          c,2024-02-28,7,false,
          only refunds,2024-02-01,-99,true,
    expect:
      format: csv
      rows: |
        cohort_month,month_number,cohort_size,buyer_count,retention_rate,revenue,cumulative_revenue_per_customer,is_complete
        2023-11-01,0,2,2,1,28,14,true
        2023-11-01,1,2,1,0.5,10,19,true
        2023-11-01,2,2,0,0,0,19,true
        2023-11-01,3,2,0,0,-4,17,false
        2024-02-01,0,1,1,1,7,7,false

  - name: seg_totals_have_no_cohorts
    model: seg_cohorts
    config: *own
    given:
      - {input: ref('int_seg__accepted_input'), rows: []}
      - input: ref('int_seg__as_of_dates')
        rows: [{as_of_date: 2024-02-28, age: 0, is_history: false}]
      - {input: ref('int_seg__order_rows'), format: csv, rows: *cohort_orders}
    expect:
      rows: []

  - name: seg_descriptions_hold_every_member
    model: seg_rfm_segments
    config: *own
    overrides:
      macros: {seg_heed: ""}
      vars: {seg_frequency: orders, seg_lookback_days: null}
    given:
      - input: ref('seg_forecasts')
        rows: []
      - {input: ref('int_seg__segment_findings'), rows: []}
      - input: ref('int_seg__last_order_day')
        rows: [{holds_totals: false}]
      - input: ref('int_seg__segment_map')
        rows: [{segment: wide}, {segment: single}, {segment: narrow}, {segment: tiny}, {segment: huge}]
      - input: ref('seg_rfm_customers')
        format: csv
        rows: |
          segment,recency_days,frequency,monetary
          wide,274,1,87.52
          wide,1729,1,13664.08
          single,1,1,1049.9
          narrow,0,1,-0.5
          narrow,1,2,3
          tiny,5,2,0.0025
          tiny,5,2,0.04
          huge,0,3,-4287.63
          huge,0,1204,99000000000000
    expect:
      rows:
        - {description: "last bought 274 to 1,729 days ago; 1 order; spent 87 to 13,665"}
        - {description: "last bought 1 day ago; 1 order; spent 1,049.90"}
        - {description: "last bought 0 to 1 day ago; 1 to 2 orders; spent -0.50 to 3 after refunds"}
        - {description: "last bought 5 days ago; 2 orders; spent 0.0025 to 0.04"}
        - {description: "last bought 0 days ago; 3 to 1,204 orders; spent -4,288 to 99,000,000,000,000 after refunds"}
