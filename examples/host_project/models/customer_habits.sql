-- A feature model may read the seg_rfm_ tables, which dbt builds before any clustering.
select customer_id, monetary / frequency as order_value, frequency, segment
from {{ ref("seg_rfm_customers") }}
