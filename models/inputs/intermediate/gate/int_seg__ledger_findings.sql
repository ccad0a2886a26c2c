-- What the user should know about the rows that were left out.
{{ seg_view() }}
{% set has_set_date = seg_setting("seg_as_of_date") is not none %}
{# The reader has left out the totals of a file. #}
{% set is_warehouse_table = seg_order_source() == "orders" and not seg_setting("seg_orders").path %}

with
    dispositions as (
        select disposition, sum(row_count) as row_count, abs(sum(amount)) as amount
        from {{ ref("int_seg__reconciliation") }}
        group by disposition
    ),

    -- Erased rows, and those outside the dates that the settings ask for, are left out on purpose.
    money as (
        select
            sum(case when disposition <> 'counted' then amount else 0 end) as uncounted,
            sum(amount) as total
        from dispositions
        where
            disposition not in ('before_lookback', 'erased')
            and not (disposition = 'after_as_of_date' and {{ has_set_date }})
    ),

    totals as (
        select
            sum(amount) filter (where lower(customer_id) like '%total%') as labelled,
            sum(amount) filter (where lower(customer_id) not like '%total%') as others
        from {{ ref("int_seg__order_rows") }}
        where exclusion is null and {{ is_warehouse_table }}
    ),

    last_day as (select * from {{ ref("int_seg__last_order_day") }})

select
    'error' as severity,
    9 as priority,
    'No order row counts, so there is nobody to score. ' || case
        when count(*) = 0
        then 'The input has no rows.'
        else 'Rows left out: ' || {{ seg_list_texts("disposition || ' ' || row_count") }} || '.'
    end as message
from dispositions
having {{ seg_order_source() != "none" }} and count(*) filter (where disposition = 'counted') = 0

union all

select
    'error',
    8,
    'The rows whose customer id says "total" add up the other rows, and would count as orders.'
    || ' Filter them out in a model.'
from totals
where others > 0 and abs(labelled - others) <= least(1, others / 1000)

union all

select
    'warning',
    9,
    'Over a third of the money is left out: '
    || cast(uncounted as decimal(38, 2))
    || ' of '
    || cast(total as decimal(38, 2))
    || '. seg_reconciliation says why.'
from money
where 3 * uncounted > total

union all

select
    'note',
    1,
    'the as-of date is '
    || last_day.order_date
    || '. Rows dated far past the rest or in the future ('
    || dispositions.row_count
    || ') are after_as_of_date in seg_reconciliation. If they are real, set seg_as_of_date.'
from last_day
cross join dispositions
where dispositions.disposition = 'after_as_of_date' and not {{ has_set_date }}

union all

select
    'note',
    2,
    'each row holds totals and not one order, so the history, the backtest, the cohorts'
    || ' and all else that needs the date of each order are empty.'
from last_day
where holds_totals
