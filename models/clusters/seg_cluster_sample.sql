{% set size = 5000 %}

with
    features as (select * from {{ seg_clustering_ref("raw_seg__features") }}),

    stats as (select * from {{ ref("int_seg__feature_stats") }}),

    -- The key is a 60-bit hash of the id, so the lowest keys are a fair sample that later builds
    -- keep. Only about twice as many as are wanted need sorting.
    ranked as (
        select
            features.*,
            row_number() over (partition by clustering order by customer_key, customer_id) as place
        from features
        inner join
            (select distinct clustering, customer_count from stats) as sizes using (clustering)
        where customer_key <= power(2, 60) * {{ 2 * size }} / customer_count
    ),

    sampled as (select * from ranked where place <= {{ size }})

select clustering, cells.customer_id, stats.feature, cells.number_value, cells.text_value
from {{ seg_slot_values("sampled") }} as cells
inner join stats using (clustering, slot)
order by clustering, cells.customer_id, stats.position
