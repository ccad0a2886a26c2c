-- row_hash covers the whole input row, so only exact duplicates are dropped.
select distinct
    customer_id,
    customer_unique_id,
    try_cast(customer_zip_code_prefix as int) as zip_code,
    customer_city,
    customer_state,
    row_hash
from {{ ref("raw_seg__olist_customers") }}
