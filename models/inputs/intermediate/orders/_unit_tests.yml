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

  - name: seg_money_is_taken_off_once
    description: >
      a's refund comes in two rows, beside one for another order. b retried a failed payment. c's
      column of refunds and refund row are the same money. d's refund is older than the purchase.
    model: int_seg__order_rows
    config: *own
    given:
      - input: ref('int_seg__order_lines')
        format: csv
        rows: |
          customer_id,order_id,ordered_at,order_date,status,amount,refunded_amount,is_refund,exclusion
          a,1,2024-01-01,2024-01-01,refunded,100,0,false,excluded_status
          a,2,2024-01-02,2024-01-02,paid,-20,0,true,
          a,3,2024-01-03,2024-01-03,refunded,-30,0,true,
          a,4,2024-01-04,2024-01-04,refunded,-70,0,true,
          b,5,2024-01-01,2024-01-01,failed,90,0,false,excluded_status
          b,6,2024-01-01,2024-01-01,paid,90,0,false,
          b,7,2024-01-05,2024-01-05,paid,-90,0,true,
          c,8,2024-01-01,2024-01-01,paid,60,40,false,
          c,9,2024-01-02,2024-01-02,paid,-40,0,true,
          d,10,2024-01-01,2024-01-01,paid,-50,0,true,
          d,11,2024-01-02,2024-01-02,refunded,50,0,false,excluded_status
    expect:
      format: csv
      rows: |
        order_id,exclusion
        1,excluded_status
        2,
        3,excluded_status
        4,excluded_status
        5,excluded_status
        6,
        7,
        8,
        9,excluded_status
        10,
        11,excluded_status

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
