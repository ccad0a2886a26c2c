with members as (select * from {{ ref("int_seg__members") }})

select clustering, algorithm, cluster_id, slot, number_value, text_value, count(*) as customer_count
from {{ seg_slot_values("members") }} as cells
group by clustering, algorithm, cluster_id, slot, number_value, text_value
