{% set positions = seg_slot_positions() %}

with
    -- Each number stands beside all of the customer's numbers, so one pass gives every pair.
    doubled as (
        select
            clustering
            {% for i in positions %}, number_{{ i }}, number_{{ i }} as slot_{{ i }} {% endfor %}
        from {{ seg_clustering_ref("raw_seg__features") }}
    ),

    matrix as (
        select
            clustering,
            slot_a
            {% for i in positions %}
                , {{ seg_correlation("value", "number_" ~ i) }} as slot_{{ i }}
            {% endfor %}
        from doubled unpivot (value for slot_a in (slot_{{ positions | join(", slot_") }}))
        group by clustering, slot_a
    ),

    pairs as (
        select *
        from matrix unpivot (correlation for slot_b in (slot_{{ positions | join(", slot_") }}))
    ),

    -- The features wait for the fit, so a refused clustering replaces nothing.
    features as (select * from {{ ref("int_seg__feature_stats") }} where min < max)

select pairs.clustering, a.feature as feature_a, b.feature as feature_b, pairs.correlation
from pairs
inner join features as a on pairs.clustering = a.clustering and pairs.slot_a = a.slot
inner join features as b on pairs.clustering = b.clustering and pairs.slot_b = b.slot
where a.slot <> b.slot and not isnan(pairs.correlation)
order by pairs.clustering, a.position, b.position
