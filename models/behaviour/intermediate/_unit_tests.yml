unit_tests:
  - name: seg_an_orders_total_is_split_over_its_lines
    description: Each customer stands for one kind of order.
    model: int_seg__split_orders
    config:
      enabled: "{{ project_name == 'segmentation' and not var('seg_orders', none) and not var('seg_olist', none) and not var('seg_clusterings', none) }}"
    overrides:
      macros: {seg_order_source: orders, seg_splits_orders: true}
    given:
      - input: ref('int_seg__dispositions')
        format: csv
        rows: |
          customer_id,order_id,product,line_price,amount,is_refund,disposition
          by price,1,mug,10,44,false,counted
          by price,1,pan,30,0,false,order_line
          thirds,1,mug,,10,false,counted
          thirds,1,pan,5,0,false,order_line
          thirds,1,,5,0,false,order_line
          free,2,mug,0,6,false,counted
          free,2,mug,0,0,false,order_line
          free,2,pan,0,0,false,order_line
          discount,3,mug,50,1,false,counted
          discount,3,voucher,-49,0,false,order_line
          refund,4,mug,10,40,false,counted
          refund,4,pan,30,0,false,order_line
          refund,4,,,-8,true,counted
          refund,4,,,-4,true,after_as_of_date
          old order,5,mug,10,40,false,before_lookback
          old order,5,pan,30,0,false,order_line
          old order,5,,,-8,true,counted
          credit note,6,mug,-10,-20,true,counted
          credit note,6,pan,-30,0,false,order_line
          cancelled,7,mug,10,40,false,excluded_status
          cancelled,7,pan,30,0,false,order_line
          no ids,,mug,1,5,false,counted
          no ids,,pan,1,7,false,counted
    expect:
      format: csv
      rows: |
        customer_id,product,amount,is_purchase
        by price,mug,11,true
        by price,pan,33,true
        thirds,mug,3.3333,true
        thirds,pan,3.3334,true
        thirds,,3.3333,true
        free,mug,4,true
        free,pan,2,true
        discount,mug,1,true
        discount,voucher,0,true
        refund,mug,8,true
        refund,pan,24,true
        old order,mug,-2,false
        old order,pan,-6,false
        credit note,mug,-5,false
        credit note,pan,-15,false
        no ids,mug,5,true
        no ids,pan,7,true
