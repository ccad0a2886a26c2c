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
    is_outlier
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
