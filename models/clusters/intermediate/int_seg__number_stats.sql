-- An engine's own exact quartiles hold every value in memory. A sort of the counts can spill.
{% set log_value = "sign(number_value) * ln(1 + abs(number_value))" %}

with
    -- A column's values within one cluster are a series. Its number keeps the sorted rows narrow.
    series as (
        select
            clustering,
            algorithm,
            cluster_id,
            slot,
            cast(
                row_number() over (order by clustering, algorithm, cluster_id, slot) as int
            ) as series_number,
            cast(sum(customer_count) as bigint) as value_count,
            sum(customer_count * number_value) / sum(customer_count) as mean,
            sum(customer_count * {{ log_value }}) / sum(customer_count) as log_mean
        from {{ ref("int_seg__value_counts") }}
        where number_value is not null
        group by clustering, algorithm, cluster_id, slot
    ),

    ranked as (
        select
            series_number,
            number_value,
            cast(customer_count as double) as weight,
            sum(cast(customer_count as double)) over (
                partition by series_number order by number_value rows unbounded preceding
            ) as last_rank
        from (select * from {{ ref("int_seg__value_counts") }}) as counts
        inner join
            series
            on counts.clustering = series.clustering
            and counts.algorithm is not distinct from series.algorithm
            and counts.cluster_id is not distinct from series.cluster_id
            and counts.slot = series.slot
        where number_value is not null
    ),

    spreads as (
        select
            series_number,
            sqrt(sum(weight * power(number_value - mean, 2)) / sum(weight)) as deviation,
            sqrt(sum(weight * power({{ log_value }} - log_mean, 2)) / sum(weight)) as log_deviation,
            min(number_value) as min,
            {{ seg_counted_quantile(0.25) }} as lower_quartile,
            {{ seg_counted_quantile(0.5) }} as median,
            {{ seg_counted_quantile(0.75) }} as upper_quartile,
            max(number_value) as max,
            bool_and(number_value = floor(number_value)) as is_whole
        from ranked
        inner join series using (series_number)
        group by series_number
    )

select *
from series
inner join spreads using (series_number)
