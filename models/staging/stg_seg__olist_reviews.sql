-- row_hash covers the whole input row, so only exact duplicates are dropped.
select distinct
    review_id, order_id, cast(review_score as int) as review_score, review_creation_date, row_hash
from {{ ref("raw_seg__olist_reviews") }}
