select customer_id, segment, cluster_name, monetary as lifetime_spend
from {{ ref("seg_customers") }}
