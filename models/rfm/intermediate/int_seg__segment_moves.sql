-- One row each time a customer arrives, changes segment or leaves the lookback between two dates.
-- A span knows the totals before it, so one row scores both dates, with no join on the customer.
with
    spans as (select * from {{ ref("int_seg__rfm_spans") }}),

    populations as (
        select
            *,
            lag(population) over (
                partition by own_group order by date_number
            ) as previous_population
        from {{ ref("int_seg__populations") }}
        where is_history
    ),

    pairs as (
        select
            spans.*,
            population,
            previous_population,
            previous_date,
            as_of_date,
            date_number > first_number as is_unchanged
        from spans
        inner join populations on {{ seg_span_holds() }}
        where previous_date is not null and (frequency > 0 or date_number = first_number)
    ),

    earlier as (
        select
            customer_id,
            previous_date as from_date,
            as_of_date as to_date,
            case
                when is_unchanged or previous_frequency > 0 then previous_population
            end as population,
            {{
                seg_days_between(
                    "case when is_unchanged then last_order_date else previous_order_date end",
                    "previous_date",
                )
            }} as recency_days,
            case when is_unchanged then frequency else previous_frequency end as frequency,
            case when is_unchanged then monetary else previous_monetary end as monetary,
            case when frequency > 0 then population end as later_population,
            {{ seg_days_between("last_order_date", "as_of_date") }} as later_recency_days,
            frequency as later_frequency,
            monetary as later_monetary
        from pairs
    ),

    later as (
        select
            customer_id,
            from_date,
            to_date,
            segment as from_segment,
            monetary as earlier_monetary,
            later_population as population,
            later_recency_days as recency_days,
            later_frequency as frequency,
            later_monetary as monetary
        from ({{ seg_scored("earlier") }}) as scored
    )

select
    customer_id,
    from_date,
    to_date,
    from_segment,
    segment as to_segment,
    case when segment is null then earlier_monetary else monetary end as monetary
from ({{ seg_scored("later") }}) as scored
where from_segment is distinct from segment
