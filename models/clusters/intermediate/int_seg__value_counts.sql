{% set keys = "clustering, algorithm, cluster_id" %}

select
    {{ keys }},
    slot,
    value as number_value,
    cast(null as string) as text_value,
    count(*) as customer_count
from {{ seg_slot_values(ref("int_seg__members"), keys, "number") }}
group by {{ keys }}, slot, value
union all
select {{ keys }}, slot, cast(null as double), value, count(*)
from {{ seg_slot_values(ref("int_seg__members"), keys, "text") }}
group by {{ keys }}, slot, value
