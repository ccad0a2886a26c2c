{% set keys = "clustering, algorithm, cluster_id" %}

with
    features as (select * from {{ ref("int_seg__feature_stats") }} where is_text or is_small_count),

    sizes as (
        select {{ keys }}, count(*) as cluster_size
        from {{ ref("seg_cluster_labels") }}
        group by {{ keys }}
    ),

    counts as (
        select
            {{ keys }},
            slot,
            coalesce(text_value, cast(try_cast(number_value as bigint) as string)) as value,
            counted.customer_count
        from {{ ref("int_seg__value_counts") }} as counted
        inner join features using (clustering, slot)
        where algorithm is not null
    ),

    ranked as (
        select
            clustering,
            slot,
            value,
            row_number() over (
                partition by clustering, slot order by sum(customer_count) desc, value
            ) as place
        from counts
        group by clustering, slot, value
    ),

    -- Only a column's 50 commonest values are listed.
    listed as (
        select
            {{ keys }},
            slot,
            case when place <= 50 then value else '(other)' end as shown,
            sum(customer_count) as customer_count
        from counts
        inner join ranked using (clustering, slot, value)
        group by {{ keys }}, slot, case when place <= 50 then value else '(other)' end
    ),

    -- Customers without a value get a row too, so that each column's rows add up to the cluster.
    unlisted as (
        select
            {{ keys }},
            slot,
            min(cluster_size) - coalesce(sum(listed.customer_count), 0) as customer_count
        from sizes
        inner join features using (clustering)
        left join listed using ({{ keys }}, slot)
        group by {{ keys }}, slot
    ),

    complete as (
        select *
        from listed
        union all
        select {{ keys }}, slot, null, customer_count
        from unlisted
        where customer_count > 0
    )

select
    {{ keys }},
    features.feature,
    complete.shown as value,
    cast(complete.customer_count as bigint) as customer_count,
    cast(complete.customer_count as double) / sizes.cluster_size as customer_share
from complete
inner join features using (clustering, slot)
inner join sizes using ({{ keys }})
order by {{ keys }}, features.position, value
