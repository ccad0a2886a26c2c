{% do seg_heed([ref("int_seg__segment_findings")]) %}
{% set lookback_days = seg_setting("seg_lookback_days") %}

with
    customers as (select * from {{ ref("seg_rfm_customers") }}),

    forecasts as ({{ seg_select_forecasts() }}),

    segments as (
        select
            segment,
            count(*) as customer_count,
            cast(sum(monetary) as decimal(38, 4)) as revenue,
            sum(forecasts.expected_revenue) as expected_revenue,
            avg({{ seg_as_double("case when frequency = 1 then 1 else 0 end") }}) as one_time_share
            {% for column in seg_metrics().values() %}
                ,
                avg({{ seg_as_double(column) }}) as mean_{{ column }},
                percentile_cont(0.5) within group (
                    order by {{ seg_as_double(column) }}
                ) as median_{{ column }},
                min({{ column }}) as min_{{ column }},
                max({{ column }}) as max_{{ column }}
            {% endfor %}
        from customers
        left join forecasts on customers.customer_id = forecasts.customer_id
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
    ),

    -- A table of totals counts orders, and all of them, whatever the settings.
    input as (select holds_totals from {{ ref("int_seg__last_order_day") }})

select
    segments.*,
    {{ seg_as_double("customer_count") }} / sum(customer_count) over () as customer_share,
    {{ seg_as_double("revenue") }}
    / nullif({{ seg_as_double("sum(revenue) over ()") }}, 0) as revenue_share,
    advice.segment_order,
    advice.meaning,
    advice.suggested_action,
    concat_ws(
        '; ',
        'last bought '
        || {{ seg_count_range("min_recency_days", "max_recency_days", "day") }}
        || ' ago',
        case
            when {{ seg_setting("seg_frequency") == "days" }} and not input.holds_totals
            then 'bought on ' || {{ seg_count_range("min_frequency", "max_frequency", "day") }}
            else {{ seg_count_range("min_frequency", "max_frequency", "order") }}
        end,
        'spent '
        || {{ seg_money_range("min_monetary", "max_monetary") }}
        || case when min_monetary < 0 then ' after refunds' else '' end
        {% if lookback_days %}
            ,
            case
                when not input.holds_totals
                then
                    'counting the last '
                    || {{ seg_count_range(lookback_days, lookback_days, "day") }}
            end
        {% endif %}
    ) as description
from segments
cross join input
inner join advice on segments.segment = advice.segment
order by advice.segment_order
