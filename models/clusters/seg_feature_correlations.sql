{% set slots = seg_slots("number") %}
{% set pairs = [slots * 2] if slots | length == 1 else [] %}
{% for a in slots %}
    {% for b in slots[loop.index :] %} {% do pairs.append([a, b]) %} {% endfor %}
{% endfor %}

with
    -- One pass over the customers gives every pair.
    wide as (
        select
            clustering
            {% for a, b in pairs %}, {{ seg_correlation(a, b) }} as {{ a }}x{{ b }} {% endfor %}
        from {{ ref("raw_seg__features") }}
        group by clustering
    ),

    pairs as (
        select
            clustering,
            split_part(pair, 'x', 1) as slot_a,
            split_part(pair, 'x', 2) as slot_b,
            correlation
        from
            wide unpivot (
                correlation for pair
                in ({% for a, b in pairs %}{{ a }}x{{ b }} {{ "," if not loop.last }} {% endfor %})
            )
    ),

    both_ways as (
        select clustering, slot_a, slot_b, correlation
        from pairs
        union all
        select clustering, slot_b, slot_a, correlation
        from pairs
    ),

    features as (select * from {{ ref("int_seg__feature_stats") }} where min < max)

select both_ways.clustering, a.feature as feature_a, b.feature as feature_b, both_ways.correlation
from both_ways
inner join features as a on both_ways.clustering = a.clustering and both_ways.slot_a = a.slot
inner join features as b on both_ways.clustering = b.clustering and both_ways.slot_b = b.slot
where a.slot <> b.slot and not isnan(both_ways.correlation)
order by both_ways.clustering, a.position, b.position
