{% set keys = "clustering, customer_id" %}

with
    features as (select * from {{ seg_clustering_ref("raw_seg__features") }}),

    -- The key is a hash of the id, so the lowest keys are a fair sample that later builds keep.
    ranked as (
        select
            {{ keys }},
            row_number() over (partition by clustering order by customer_key, customer_id) as place
        from features
    ),

    sampled as (
        select features.*
        from features
        inner join ranked using ({{ keys }})
        where ranked.place <= 5000
    ),

    cells as (
        select {{ keys }}, slot, value as number_value, cast(null as string) as text_value
        from {{ seg_slot_values("sampled", keys, "number") }}
        union all
        select {{ keys }}, slot, cast(null as double), value
        from {{ seg_slot_values("sampled", keys, "text") }}
    )

select {{ keys }}, stats.feature, cells.number_value, cells.text_value
from cells
inner join {{ ref("int_seg__feature_stats") }} as stats using (clustering, slot)
order by {{ keys }}, stats.position
