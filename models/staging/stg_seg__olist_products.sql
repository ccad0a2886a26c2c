-- row_hash covers the whole input row, so only exact duplicates are dropped.
select distinct product_id, product_category_name, row_hash
from {{ ref("raw_seg__olist_products") }}
