-- row_hash covers the whole input row, so only exact duplicates are dropped.
select distinct order_id, customer_id, order_status, order_purchase_timestamp, row_hash
from {{ ref("raw_seg__olist_orders") }}
