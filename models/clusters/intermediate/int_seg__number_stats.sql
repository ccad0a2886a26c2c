-- An engine's own exact quartiles hold every value in memory. A sort of the counts can spill.
with
    numbers as (
        select
            clustering,
            algorithm,
            cluster_id,
            slot,
            number_value as value,
            sign(number_value) * ln(1 + abs(number_value)) as log_value,
            cast(customer_count as double) as weight
        from {{ ref("int_seg__value_counts") }}
        where number_value is not null
    ),

    ranked as (
        select
            *,
            sum(weight) over (
                partition by clustering, algorithm, cluster_id, slot
                order by value
                rows between unbounded preceding and current row
            ) as last_rank,
            sum(weight) over whole as total,
            sum(weight * value) over whole / sum(weight) over whole as mean,
            sum(weight * log_value) over whole / sum(weight) over whole as log_mean
        from numbers
        window whole as (partition by clustering, algorithm, cluster_id, slot)
    )

select
    clustering,
    algorithm,
    cluster_id,
    slot,
    cast(sum(weight) as bigint) as value_count,
    min(mean) as mean,
    sqrt(sum(weight * power(value - mean, 2)) / sum(weight)) as deviation,
    min(log_mean) as log_mean,
    sqrt(sum(weight * power(log_value - log_mean, 2)) / sum(weight)) as log_deviation,
    min(value) as min,
    {{ seg_counted_quantile(0.25) }} as lower_quartile,
    {{ seg_counted_quantile(0.5) }} as median,
    {{ seg_counted_quantile(0.75) }} as upper_quartile,
    max(value) as max,
    bool_and(value = floor(value)) as is_whole
from ranked
group by clustering, algorithm, cluster_id, slot
