-- The range outside which a value is an outlier: 1.5 spans beyond the 5th and 95th percentiles.
with
    ranked as (select * from {{ ref("int_seg__ranked_values") }}),

    -- Where each percentile lies among the sorted customers, counting from 0.
    positions as (
        select population, metric, share, (max(customers_so_far) - 1) * share as position
        from ranked
        cross join (values (0.05), (0.95)) as shares(share)
        where metric <> 'frequency'
        group by population, metric, share
    ),

    neighbours as (
        select
            positions.population,
            positions.metric,
            positions.share,
            cast(positions.position - floor(positions.position) as decimal(3, 2)) as fraction,
            min(
                case when ranked.customers_so_far > floor(positions.position) then ranked.value end
            ) as below,
            min(
                case when ranked.customers_so_far > ceil(positions.position) then ranked.value end
            ) as above
        from positions
        inner join
            ranked on positions.population = ranked.population and positions.metric = ranked.metric
        group by positions.population, positions.metric, positions.share, positions.position
    ),

    percentiles as (
        select population, metric, below + cast(above - below as decimal(24, 4)) * fraction as value
        from neighbours
    )

select
    population,
    metric,
    {{ seg_as_double("min(value) - 1.5 * (max(value) - min(value))") }} as low,
    {{ seg_as_double("max(value) + 1.5 * (max(value) - min(value))") }} as high
from percentiles
group by population, metric
having max(value) > min(value)
