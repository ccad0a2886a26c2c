select
    id as order_id,
    buyer_id as customer_id,
    placed_on as ordered_on,
    total_cents * 0.01 as amount,
    state as status
from {{ ref("made_up_orders") }}
