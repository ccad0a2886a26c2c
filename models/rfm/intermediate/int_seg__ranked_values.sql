-- Each metric's distinct values in rising order. Cut-offs and percentiles need nothing more,
-- and this is far less to sort than every customer.
with
    populations as (select * from {{ ref("int_seg__populations") }}),

    counted as (
        {% for metric, column in {
            "recency": "last_order_date",
            "frequency": "frequency",
            "monetary": "monetary",
        }.items() %}
            {% set value = (
                seg_days_between(column, "as_of_date") if metric == "recency" else column
            ) %}
            select
                population,
                '{{ metric }}' as metric,
                cast({{ value }} as decimal(18, 4)) as value,
                sum(customer_count) as customer_count
            from
                (
                    select
                        own_group,
                        first_number,
                        last_number,
                        {{ column }},
                        count(*) as customer_count
                    from {{ ref("int_seg__rfm_spans") }}
                    where frequency > 0
                    group by own_group, first_number, last_number, {{ column }}
                ) as spans
            inner join populations on {{ seg_span_holds() }}
            group by population, {{ value }} {{ "union all" if not loop.last }}
        {% endfor %}
    )

select
    population,
    metric,
    value,
    row_number() over (partition by population, metric order by value) as place,
    cast(
        sum(customer_count) over (
            partition by population, metric order by value rows unbounded preceding
        ) as bigint
    ) as customers_so_far
from counted
