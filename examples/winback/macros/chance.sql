{# A made-up random number between 0 and 1, the same in every build. #}
{% macro chance(values) -%}
    ((cast('0x' || left(md5(concat_ws(':', {{ values }})), 8) as bigint) + 0.5) / 2 ^ 32)
{%- endmacro %}
