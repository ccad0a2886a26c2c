-- Reasons to refuse a column of refunds that the user has not named. It must plainly be each
-- row's, and not yet taken off.
{{ seg_view() }}
{% set orders = seg_setting("seg_orders") %}
{% set is_picked_up = orders is not none and orders.columns.refunded_amount is none %}
{% set remedy = "Name the column in seg_orders.columns.refunded_amount to take it off as it stands, or set that to false." %}

with
    overdrawn as (
        select order_id
        from {{ ref("int_seg__order_rows") }}
        where
            {{ is_picked_up }}
            and not is_refund
            and (select max(refunded_amount) from {{ ref("int_seg__order_rows") }}) > 0
        group by customer_id, order_id, order_date
        having sum(amount) < 0
    )

select
    'error' as severity,
    5 as priority,
    'The column of refunds is larger than the amount in '
    || count(*)
    || ' of the orders, so the amounts may be net of it already. {{ remedy }}' as message
from overdrawn
having count(*) > 0

union all

select
    'error',
    4,
    'The column of refunds repeats one value on the lines of an order, as in order '
    || min(order_id)
    || ', and would be taken off for each. If it is for the whole order, map the order total and set'
    || ' seg_orders.amount_per to order. {{ remedy }}'
from {{ ref("int_seg__multi_line_orders") }}
where {{ is_picked_up and orders.amount_per != "order" }} and refunded_amount > 0
having bool_and(repeats_refund)
