-- Each clustering's columns, with their figures over all of its customers.
-- depends_on: {{ ref("int_seg__fits") }}
{% set clusterings = seg_setting("seg_clusterings") %}

with
    listed as (
        select *
        from
            (
                values
                    (cast(null as string), 0, '', false)
                    {% for name, columns in seg_clustering_columns().items() %}
                        {% for column in columns %}
                            ,
                            (
                                {{ seg_text(name) }},
                                {{ loop.index }},
                                {{ seg_text(column) }},
                                {{ column in clusterings[name].features }}
                            )
                        {% endfor %}
                    {% endfor %}
            ) as listed(clustering, position, feature, is_feature)
    ),

    sizes as (
        select clustering, count(*) as customer_count
        from {{ ref("raw_seg__features") }}
        group by clustering
    ),

    numbers as (
        select
            clustering,
            slot,
            {{ seg_value_stats() }},
            stddev_pop(value) as deviation,
            stddev_pop(sign(value) * ln(1 + abs(value))) as log_deviation,
            bool_and(value = floor(value)) as is_whole
        from {{ seg_slot_values(ref("raw_seg__features"), "clustering", "number") }}
        group by clustering, slot
    ),

    texts as (
        select clustering, slot, count(*) as value_count
        from {{ seg_slot_values(ref("raw_seg__features"), "clustering", "text") }}
        group by clustering, slot
    )

select
    listed.*,
    coalesce(numbers.slot, texts.slot) as slot,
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
    numbers.quartiles,
    numbers.min,
    numbers.max,
    numbers.is_whole
from listed
inner join sizes on listed.clustering = sizes.clustering
left join
    numbers
    on listed.clustering = numbers.clustering
    and numbers.slot = 'number_' || listed.position
left join texts on listed.clustering = texts.clustering and texts.slot = 'text_' || listed.position
