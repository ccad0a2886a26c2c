{% set fields = {
    "clustering": "string",
    "feature": "string",
    "position": "int",
    "is_feature": "boolean",
} %}

with
    listing as (
        select {{ seg_each(seg_json_member("listing", "columns", fields, is_array=true)) }} as item
        from {{ ref("int_seg__clustering_inputs") }}
    ),

    listed as (
        select
            item.clustering,
            item.feature,
            item.position,
            item.is_feature,
            'slot_' || item.position as slot
        from listing
    ),

    sizes as (
        select clustering, count(*) as customer_count
        from {{ seg_clustering_ref("raw_seg__features") }}
        group by clustering
    ),

    numbers as (select * from {{ ref("int_seg__number_stats") }} where algorithm is null),

    texts as (
        select clustering, slot, cast(sum(customer_count) as bigint) as value_count
        from {{ ref("int_seg__value_counts") }}
        where algorithm is null and text_value is not null
        group by clustering, slot
    )

select
    listed.*,
    texts.slot is not null as is_text,
    coalesce(
        numbers.is_whole
        and numbers.max - numbers.min <= 20
        and numbers.max < 1e9
        and numbers.min > -1e9,
        false
    ) as is_small_count,
    sizes.customer_count,
    sizes.customer_count - coalesce(numbers.value_count, texts.value_count, 0) as missing_count,
    numbers.mean,
    numbers.deviation,
    numbers.log_mean,
    numbers.log_deviation,
    numbers.lower_quartile,
    numbers.median,
    numbers.upper_quartile,
    numbers.min,
    numbers.max,
    numbers.is_whole
from listed
inner join sizes on listed.clustering = sizes.clustering
left join numbers on listed.clustering = numbers.clustering and listed.slot = numbers.slot
left join texts on listed.clustering = texts.clustering and listed.slot = texts.slot
