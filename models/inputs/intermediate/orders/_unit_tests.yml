# Unit tests check this package's own logic, so they run only in its own demo build.
unit_tests:
  - name: seg_a_shared_order_number_fills_no_gap
    description: Order 7 is ann's and a guest's, 8 is ann's and, a year on, nobody's, and 9 is bob's alone.
    model: int_seg__multi_line_orders
    config: &own
      enabled: "{{ project_name == 'segmentation' and not var('seg_orders', none) and not var('seg_olist', none) and not var('seg_clusterings', none) }}"
    given:
      - input: ref('stg_seg__orders')
        format: csv
        rows: |
          order_id,customer_id,is_guest,ordered_at,amount,status
          7,ann,false,2024-03-14,10,paid
          7,,true,2024-03-14,500,paid
          8,ann,false,2023-01-15,10,paid
          8,,false,2024-03-14,500,paid
          9,bob,false,2024-03-14,10,paid
          9,,false,,5,
          9,,false,2024-03-20,-5,refunded
    expect:
      format: csv
      rows: |
        order_id,customer_id,status,has_own_refunds
        9,bob,paid,true
        9,bob,paid,true

  - name: seg_a_cancelled_order_explains_only_what_nothing_else_fits
    description: a paid after a failed attempt. b's refund fits no other order, and c's does.
    model: int_seg__refunded_purchases
    config: *own
    given:
      - input: ref('int_seg__order_lines')
        rows:
          - {customer_id: a, pool: "", order_id: 1, amount: 90, refunded_amount: 0, is_refund: false, exclusion: excluded_status}
          - {customer_id: a, pool: "", order_id: 2, amount: 90, refunded_amount: 0, is_refund: false}
          - {customer_id: a, pool: "", order_id: 3, amount: -90, refunded_amount: 0, is_refund: true}
          - {customer_id: b, pool: "", order_id: 4, amount: 100, refunded_amount: 0, is_refund: false, exclusion: excluded_status}
          - {customer_id: b, pool: "", order_id: 5, amount: 30, refunded_amount: 0, is_refund: false}
          - {customer_id: b, pool: "", order_id: 6, amount: -95, refunded_amount: 0, is_refund: true}
          - {customer_id: c, pool: "", order_id: 7, amount: 500, refunded_amount: 0, is_refund: false, exclusion: excluded_status}
          - {customer_id: c, pool: "", order_id: 8, amount: 100, refunded_amount: 0, is_refund: false}
          - {customer_id: c, pool: "", order_id: 9, amount: -30, refunded_amount: 0, is_refund: true}
    expect:
      rows:
        - {customer_id: b, taken_off: 100}

  - name: seg_a_stray_row_does_not_set_the_date
    description: A shop that sells every month, and one row with the wrong year.
    model: int_seg__last_order_day
    config: *own
    given:
      - input: ref('int_seg__order_rows')
        rows:
          - {order_date: 2022-01-10}
          - {order_date: 2022-02-10}
          - {order_date: 2022-03-10}
          - {order_date: 2022-04-10}
          - {order_date: 2022-05-10}
          - {order_date: 2022-06-10}
          - {order_date: 2022-07-10}
          - {order_date: 2022-08-10}
          - {order_date: 2022-09-10}
          - {order_date: 2022-10-10}
          - {order_date: 2022-11-10}
          - {order_date: 2022-12-10}
          - {order_date: 2023-11-10}
    expect:
      rows:
        - {order_date: 2022-12-10}

  - name: seg_a_new_season_sets_the_date
    description: A shop that sells only in December, and the first order of its second year.
    model: int_seg__last_order_day
    config: *own
    given:
      - input: ref('int_seg__order_rows')
        rows:
          - {order_date: 2022-12-01}
          - {order_date: 2022-12-02}
          - {order_date: 2022-12-03}
          - {order_date: 2022-12-04}
          - {order_date: 2022-12-05}
          - {order_date: 2022-12-06}
          - {order_date: 2022-12-07}
          - {order_date: 2022-12-08}
          - {order_date: 2022-12-09}
          - {order_date: 2022-12-10}
          - {order_date: 2022-12-11}
          - {order_date: 2023-12-01}
    expect:
      rows:
        - {order_date: 2023-12-01}
