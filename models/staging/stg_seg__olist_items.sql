-- row_hash covers the whole input row, so only exact duplicates are dropped.
select distinct order_id, order_item_id, product_id, seller_id, price, row_hash
from {{ ref("raw_seg__olist_items") }}
