-- row_hash covers the whole input row, so only exact duplicates are dropped.
select distinct seller_id, seller_state, row_hash from {{ ref("raw_seg__olist_sellers") }}
