{# Each metric's name in settings and cut-offs, and its column. #}
{% macro seg_metrics() %}
    {{ return({"recency": "recency_days", "frequency": "frequency", "monetary": "monetary"}) }}
{% endmacro %}

{# The columns that today's scores and their history share. #}
{% macro seg_rfm_columns() %}
    customer_id,
    as_of_date,
    first_order_date,
    last_order_date,
    recency_days,
    frequency,
    monetary,
    recency_score,
    frequency_score,
    monetary_score,
    rfm_score,
    segment,
    is_outlier,
    score_group
{% endmacro %}

{# The join of `spans` to the `populations` in which their totals hold. #}
{% macro seg_span_holds() %}
    spans.own_group = populations.own_group
    and populations.date_number between spans.first_number and spans.last_number
{% endmacro %}

{# A query that adds scores and the segment to rows of population, customer_id and the metrics.
A row without a population gets no segment. #}
{% macro seg_scored(relation) %}
    {% set levels, fixed = seg_setting("seg_score_levels"), seg_setting("seg_cutoffs") %}
    {% set is_ntile = seg_setting("seg_scoring") == "ntile" %}
    select scores.*, codes.rfm_score, codes.segment
    from
        (
            select
                {{ relation }}.*
                {% for metric, column in seg_metrics().items() %}
                    ,
                    cast(
                        {{ (levels + 1) ~ " -" if metric == "recency" }}
                        {% if is_ntile and not fixed[metric] %}
                            ntile({{ levels }}) over (
                                partition by {{ relation }}.population
                                order by {{ column }}, customer_id
                            )
                        {% else %}
                            case
                                {% for bin in range(1, levels) %}
                                    when {{ column }} <= bounds.{{ metric }}_{{ bin }}
                                    then {{ bin }}
                                {% endfor %}
                                else {{ levels }}
                            end
                        {% endif %} as int
                    ) as {{ metric }}_score
                {% endfor %}
            from {{ relation }}
            left join
                (select * from {{ ref("int_seg__score_bounds") }}) as bounds
                on {{ relation }}.population = bounds.population
        ) as scores
    left join
        (select * from {{ ref("int_seg__segment_codes") }}) as codes
        on case
            when population is not null
            then recency_score * 100 + frequency_score * 10 + monetary_score
        end
        = codes.code
{% endmacro %}

{# A segment map's column names. There are none until the map is built. #}
{% macro seg_segment_map_columns(map) %}
    {% if not execute or not load_relation(map) %} {{ return([]) }} {% endif %}
    {% set columns = (
        adapter.get_columns_in_relation(map) | map(attribute="name") | map("lower") | list
    ) %}
    {% if ["priority", "pattern", "segment"] | reject("in", columns) | list %}
        {{
            seg_refuse(
                "seg_segment_map", "have the columns priority, pattern and segment", columns
            )
        }}
    {% endif %}
    {{ return(columns) }}
{% endmacro %}
