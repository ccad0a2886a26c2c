-- Reasons to refuse the orders, because their money could be read in more than one way.
{{ seg_view() }}
{% set amount_per = (seg_setting("seg_orders") or {}).get("amount_per") %}

with
    currencies as (
        select distinct currency from {{ ref("stg_seg__orders") }} where currency is not null
    ),

    amounts as (
        select order_id, coalesce(smallest_amount = largest_amount, false) as has_one_amount
        from {{ ref("int_seg__multi_line_orders") }}
        where written_id = coalesce(customer_id, '')
    ),

    several_totals as (
        select order_id
        from {{ ref("int_seg__order_rows") }}
        where
            {{ amount_per == "order" }}
            and amount + refunded_amount > 0
            and order_id is not null
            and customer_id is not null
        group by customer_id, order_id
        having count(*) > 1
    ),

    -- Only a shop whose whole sum is too large can have such a customer.
    giants as (
        select customer_id
        from {{ ref("int_seg__order_rows") }}
        where
            exclusion is null
            and (select sum(abs(amount)) from {{ ref("int_seg__order_rows") }}) >= 1e14
        group by customer_id
        having sum(abs(amount)) >= 1e14
    )

select
    'error' as severity,
    1 as priority,
    'The orders are in more than one currency ('
    || {{ seg_list_texts("currency") }}
    || '). Convert them to one in a model, and name it in seg_orders.model. If the amounts are'
    || ' converted already, set seg_orders.columns.currency to false.' as message
from currencies
having count(*) > 1

union all

select
    'error',
    3,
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
    'error',
    4,
    'seg_orders.amount_per is order, but order '
    || min(order_id)
    || ' has lines with different amounts (orders affected: '
    || count(*)
    || '). Map the column that holds the order total, or set amount_per to row.'
from several_totals
having count(*) > 0

union all

select
    'error',
    4,
    'seg_orders.amount_per is order, but no row has an order id. Map one in seg_orders.columns.order_id.'
from {{ ref("int_seg__order_rows") }}
where {{ amount_per == "order" }}
having count(*) > 0 and count(order_id) = 0

union all

select
    'error',
    5,
    'The amounts of customer '
    || min(customer_id)
    || ' add up to 10^14 or more, which is the limit. Correct them, or give all amounts in thousands.'
from giants
having count(*) > 0
