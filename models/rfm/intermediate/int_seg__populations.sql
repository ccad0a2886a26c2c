-- Customers are scored against a population: a date and a score group. This gives the population of
-- each value of seg_score_by on each date, where small groups and those without a value are pooled.
with
    dates as (select * from {{ ref("int_seg__as_of_dates") }}),

    spans as (
        select
            own_group,
            first_number,
            last_number,
            count(case when frequency > 0 then 1 end) as customer_count
        from {{ ref("int_seg__rfm_spans") }}
        group by own_group, first_number, last_number
    ),

    sizes as (
        select
            date_number,
            own_group,
            sum(
                case
                    when date_number between first_number and last_number then customer_count else 0
                end
            ) as customer_count
        from spans
        cross join dates
        group by date_number, own_group
    ),

    pooled as (
        select
            dates.*,
            own_group,
            case
                when {{ not seg_setting("seg_score_by") }}
                then null
                when own_group = '' or customer_count < 50
                then '(other)'
                else own_group
            end as score_group
        from sizes
        inner join dates on sizes.date_number = dates.date_number
    )

select *, cast(dense_rank() over (order by date_number, score_group) as int) as population
from pooled
