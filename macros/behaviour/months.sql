{# Months since the year 0, so that months can be subtracted. #}
{% macro seg_month_index(date) -%}
    cast(12 * extract(year from {{ date }}) + extract(month from {{ date }}) - 1 as int)
{%- endmacro %}

{# As a column of a select: repeats the row for each whole number from 0 to `last`. #}
{% macro seg_count_up_to(last) %}
    {{ return(adapter.dispatch("seg_count_up_to", "segmentation")(last)) }}
{% endmacro %}

{% macro default__seg_count_up_to(last) -%} unnest(generate_series(0, {{ last }})) {%- endmacro %}

{% macro postgres__seg_count_up_to(last) -%} generate_series(0, {{ last }}) {%- endmacro %}

{% macro spark__seg_count_up_to(last) -%} explode(sequence(0, {{ last }})) {%- endmacro %}
