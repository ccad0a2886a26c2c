select
    clustering,
    algorithm,
    cluster_id,
    slot,
    count(*) as value_count,
    avg(value) as mean,
    avg(sign(value) * ln(1 + abs(value))) as log_mean,
    {{ seg_quartiles("value") }} as quartiles,
    min(value) as min,
    max(value) as max
from {{ seg_slot_values(ref("int_seg__members"), "clustering, algorithm, cluster_id", "number") }}
group by clustering, algorithm, cluster_id, slot
