-- Reasons to refuse the orders. The hook stops the build with the first.
{{ config(post_hook="{{ segmentation.seg_stop_on_problems(this) }}") }}
{% set amount_per = (seg_setting("seg_orders") or {}).get("amount_per") %}

with
    currencies as (
        select distinct upper(currency) as currency
        from {{ ref("raw_seg__orders") }}
        where currency is not null
    ),

    amounts as (
        select order_id, coalesce(smallest_amount = largest_amount, false) as has_one_amount
        from {{ ref("int_seg__multi_line_orders") }}
    ),

    several_totals as (
        select order_id
        from {{ ref("int_seg__order_rows") }}
        where {{ amount_per == "order" }} and amount > 0 and order_id is not null
        group by customer_id, order_id
        having count(*) > 1
    ),

    dispositions as (
        select disposition, sum(row_count) as row_count
        from {{ ref("int_seg__reconciliation") }}
        group by disposition
    )

select
    1 as priority,
    'The orders are in more than one currency ('
    || {{ seg_list_texts("currency") }}
    || '). Convert them to one in a model, and name it in seg_orders.model.' as message
from currencies
having count(*) > 1

union all

select
    2,
    count(*) filter (where has_one_amount)
    || ' of the '
    || count(*)
    || ' orders with several lines repeat one amount or hold it on one line, such as order '
    || min(order_id) filter (where has_one_amount)
    || '. Set seg_orders.amount_per to order if that is the order total, or to row to add the lines up.'
from amounts
having
    {{ amount_per is none }}
    and count(*) >= 5
    and count(*) filter (where has_one_amount) >= 0.95 * count(*)

union all

select
    3,
    'seg_orders.amount_per is order, but order '
    || min(order_id)
    || ' has lines with different amounts (orders affected: '
    || count(*)
    || '). Map the column that holds the order total, or set amount_per to row.'
from several_totals
having count(*) > 0

union all

select
    4,
    'seg_orders.amount_per is order, but no row has an order id. Map one in seg_orders.columns.order_id.'
from {{ ref("int_seg__order_rows") }}
where {{ amount_per == "order" }}
having count(*) > 0 and count(order_id) = 0

union all

select
    5,
    'No order row counts, so there is nobody to score. ' || case
        when count(*) = 0
        then 'The input has no rows.'
        else 'Rows left out: ' || {{ seg_list_texts("disposition || ' ' || row_count") }} || '.'
    end
from dispositions
having {{ seg_order_source() != "none" }} and count(*) filter (where disposition = 'counted') = 0
