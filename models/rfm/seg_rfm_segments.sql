with
    segments as (
        select
            segment,
            count(*) as customer_count,
            cast(sum(monetary) as decimal(38, 4)) as revenue,
            avg(
                cast(case when frequency = 1 then 1 else 0 end as {{ seg_type("double") }})
            ) as one_time_share
            {% for column in seg_metrics().values() %}
                ,
                avg(cast({{ column }} as {{ seg_type("double") }})) as mean_{{ column }},
                percentile_cont(0.5) within group (
                    order by {{ seg_as_double(column) }}
                ) as median_{{ column }},
                min({{ column }}) as min_{{ column }},
                max({{ column }}) as max_{{ column }}
            {% endfor %}
        from {{ ref("seg_rfm_customers") }}
        group by segment
    ),

    -- A map may spread one segment over several patterns.
    advice as (
        select
            segment,
            cast(
                row_number() over (order by min(priority) nulls last, segment) as int
            ) as segment_order,
            min(meaning) as meaning,
            min(suggested_action) as suggested_action
        from {{ ref("int_seg__segment_map") }}
        group by segment
    )

select
    segments.*,
    cast(customer_count as {{ seg_type("double") }})
    / sum(customer_count) over () as customer_share,
    cast(revenue as {{ seg_type("double") }})
    / nullif(cast(sum(revenue) over () as {{ seg_type("double") }}), 0) as revenue_share,
    advice.segment_order,
    advice.meaning,
    advice.suggested_action
from segments
inner join advice on segments.segment = advice.segment
order by advice.segment_order
