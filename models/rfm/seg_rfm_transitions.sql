with
    moved as (
        select
            from_date,
            to_date,
            from_segment,
            to_segment,
            count(*) as customer_count,
            sum(monetary) as monetary
        from {{ ref("int_seg__segment_moves") }}
        group by from_date, to_date, from_segment, to_segment
    ),

    periods as (
        select previous_date as from_date, as_of_date as to_date
        from {{ ref("int_seg__as_of_dates") }}
        where is_history and previous_date is not null
    ),

    -- Those who stayed are a segment's customers less those who arrived in it.
    present_or_arrived as (
        select as_of_date as to_date, segment, count(*) as customer_count, sum(monetary) as monetary
        from {{ ref("seg_rfm_history") }}
        group by as_of_date, segment
        union all
        select to_date, to_segment, - customer_count, - monetary
        from moved
        where to_segment is not null
    ),

    stayed as (
        select
            periods.from_date,
            periods.to_date,
            segment as from_segment,
            segment as to_segment,
            sum(customer_count) as customer_count,
            sum(monetary) as monetary
        from present_or_arrived
        inner join periods on present_or_arrived.to_date = periods.to_date
        group by periods.from_date, periods.to_date, segment
        having sum(customer_count) > 0
    )

select
    from_date,
    to_date,
    from_segment,
    to_segment,
    cast(customer_count as bigint) as customer_count,
    cast(monetary as decimal(38, 4)) as monetary
from
    (
        select *
        from moved
        union all
        select *
        from stayed
    ) as transitions
order by to_date, from_segment, to_segment
