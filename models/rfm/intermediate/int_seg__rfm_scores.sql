-- Scores and segments for each date to score. Today, the history and the backtest all read this.
{% set levels = seg_setting("seg_score_levels") %}
{% set fixed = seg_setting("seg_cutoffs") %}
{% set is_ntile = seg_setting("seg_scoring") == "ntile" %}

with
    metrics as (select * from {{ ref("int_seg__rfm_metrics") }}),

    codes as (select * from {{ ref("int_seg__segment_codes") }}),

    bounds as (
        select
            as_of_date
            {% for metric in seg_metrics() %}
                {% for bin in range(1, levels) %}
                    ,
                    max(
                        case when metric = '{{ metric }}' and bin = {{ bin }} then upper_bound end
                    ) as {{ metric }}_{{ bin }}
                {% endfor %}
            {% endfor %}
        from {{ ref("int_seg__bin_bounds") }}
        group by as_of_date
    ),

    fences as (select * from {{ ref("int_seg__outlier_fences") }}),

    binned as (
        select
            metrics.*,
            {% for metric, column in seg_metrics().items() %}
                {% if is_ntile and not fixed[metric] %}
                    ntile({{ levels }}) over (
                        partition by metrics.as_of_date, age order by {{ column }}, customer_id
                    )
                {% else %}
                    case
                        {% for bin in range(1, levels) %}
                            when
                                {{ column }}
                                <= {{
                                    (
                                        fixed[metric][bin - 1]
                                        if fixed[metric]
                                        else "bounds." ~ metric ~ "_" ~ bin
                                    )
                                }}
                            then {{ bin }}
                        {% endfor %}
                        else {{ levels }}
                    end
                {% endif %} as {{ metric }}_bin,
            {% endfor %}
            coalesce(recency_days not between recency_fence.low and recency_fence.high, false)
            or coalesce(
                monetary not between monetary_fence.low and monetary_fence.high, false
            ) as is_outlier
        from metrics
        inner join bounds on metrics.as_of_date = bounds.as_of_date
        left join
            fences as recency_fence
            on metrics.as_of_date = recency_fence.as_of_date
            and recency_fence.metric = 'recency'
        left join
            fences as monetary_fence
            on metrics.as_of_date = monetary_fence.as_of_date
            and monetary_fence.metric = 'monetary'
    ),

    scored as (
        select
            *,
            cast({{ levels + 1 }} - recency_bin as int) as recency_score,
            cast(frequency_bin as int) as frequency_score,
            cast(monetary_bin as int) as monetary_score
        from binned
    )

select scored.*, codes.rfm_score, codes.segment
from scored
inner join
    codes
    on scored.recency_score * 100 + scored.frequency_score * 10 + scored.monetary_score = codes.code
