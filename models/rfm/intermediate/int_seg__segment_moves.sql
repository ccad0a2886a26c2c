-- One row each time a customer arrives, changes segment or leaves the lookback between two dates.
with
    periods as (
        select previous_date as from_date, as_of_date as to_date
        from {{ ref("int_seg__as_of_dates") }}
        where is_history and previous_date is not null
    ),

    earlier as (
        select periods.*, customer_id, segment, monetary
        from {{ ref("seg_rfm_history") }}
        inner join periods on as_of_date = periods.from_date
    ),

    later as (
        select periods.*, customer_id, segment, monetary
        from {{ ref("seg_rfm_history") }}
        inner join periods on as_of_date = periods.to_date
    )

select
    coalesce(later.customer_id, earlier.customer_id) as customer_id,
    coalesce(later.from_date, earlier.from_date) as from_date,
    coalesce(later.to_date, earlier.to_date) as to_date,
    earlier.segment as from_segment,
    later.segment as to_segment,
    coalesce(later.monetary, earlier.monetary) as monetary
from later
full outer join
    earlier on later.to_date = earlier.to_date and later.customer_id = earlier.customer_id
where earlier.segment is distinct from later.segment
