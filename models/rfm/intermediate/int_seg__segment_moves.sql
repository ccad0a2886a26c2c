-- One row each time a customer arrives, changes segment or leaves the lookback between two dates.
with
    periods as (select * from {{ ref("int_seg__periods") }}),

    earlier as (
        select periods.*, history.customer_id, history.segment, history.monetary
        from {{ ref("seg_rfm_history") }} as history
        inner join periods on history.as_of_date = periods.from_date
    ),

    later as (
        select periods.*, history.customer_id, history.segment, history.monetary
        from {{ ref("seg_rfm_history") }} as history
        inner join periods on history.as_of_date = periods.to_date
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
