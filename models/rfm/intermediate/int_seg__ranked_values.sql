-- Each metric's distinct values in rising order. Cut-offs and percentiles need nothing more,
-- and this is far less to sort than every customer.
with
    counted as (
        {% for metric, column in seg_metrics().items() %}
            select
                as_of_date,
                '{{ metric }}' as metric,
                cast({{ column }} as decimal(18, 4)) as value,
                count(*) as customer_count
            from {{ ref("int_seg__rfm_metrics") }}
            group by as_of_date, {{ column }} {{ "union all" if not loop.last }}
        {% endfor %}
    )

select
    as_of_date,
    metric,
    value,
    row_number() over (partition by as_of_date, metric order by value) as place,
    cast(
        sum(customer_count) over (
            partition by as_of_date, metric order by value rows unbounded preceding
        ) as bigint
    ) as customers_so_far
from counted
