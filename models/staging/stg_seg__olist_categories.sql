-- row_hash covers the whole input row, so only exact duplicates are dropped.
select distinct product_category_name, product_category_name_english, row_hash
from {{ ref("raw_seg__olist_categories") }}
