-- row_hash covers the whole input row, so only exact duplicates are dropped.
select distinct order_id, payment_sequential, payment_type, payment_value, row_hash
from {{ ref("raw_seg__olist_payments") }}
