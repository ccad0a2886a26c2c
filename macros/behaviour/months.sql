{# Months since the year 0, so that months can be subtracted. #}
{% macro seg_month_index(date) -%}
    cast(12 * extract(year from {{ date }}) + extract(month from {{ date }}) - 1 as int)
{%- endmacro %}
