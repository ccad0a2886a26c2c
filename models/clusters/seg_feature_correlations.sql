{% set slots = seg_slots("number") %}

with
    -- Each number stands beside all of the customer's numbers, so one pass gives every pair.
    doubled as (
        select
            clustering
            {% for slot in slots %}, {{ slot }}, {{ slot }} as other_{{ slot }} {% endfor %}
        from {{ seg_clustering_ref("raw_seg__features") }}
    ),

    matrix as (
        select
            clustering,
            slot_a
            {% for slot in slots %}
                , {{ seg_correlation("value", "other_" ~ slot) }} as {{ slot }}
            {% endfor %}
        from doubled unpivot (value for slot_a in ({{ slots | join(", ") }}))
        group by clustering, slot_a
    ),

    pairs as (select * from {{ seg_slot_values("matrix", "clustering, slot_a", "number") }}),

    -- The features wait for the fit, so a refused clustering replaces nothing.
    features as (select * from {{ ref("int_seg__feature_stats") }} where min < max)

select pairs.clustering, a.feature as feature_a, b.feature as feature_b, pairs.value as correlation
from pairs
inner join features as a on pairs.clustering = a.clustering and pairs.slot_a = a.slot
inner join features as b on pairs.clustering = b.clustering and pairs.slot = b.slot
where a.slot <> b.slot and not isnan(pairs.value)
order by pairs.clustering, a.position, b.position
