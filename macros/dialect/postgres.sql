{# Postgres's spellings of the macros in this folder. #}
{% macro postgres__seg_matches_whole(text, pattern) -%}
    ({{ text }} ~ ('^(?:' || {{ pattern }} || ')$'))
{%- endmacro %}

{% macro postgres__seg_sortable(text) -%}(({{ text }}) collate "C") {%- endmacro %}

{% macro postgres__seg_hash(values) -%}
    hashtextextended(cast(row({{ values | join(", ") }}) as text), 0)
{%- endmacro %}

{% macro postgres__seg_min_by(value, key) -%}
    (array_agg({{ value }} order by {{ key }}) filter (where {{ key }} is not null))[1]
{%- endmacro %}

{% macro postgres__seg_count_up_to(last) -%} generate_series(0, {{ last }}) {%- endmacro %}

{% macro postgres__seg_with_commas(number) -%}
    to_char({{ number }}, 'FM999,999,999,999,999,990')
{%- endmacro %}

{% macro postgres__seg_column_types(relation) %}
    {% set query %}
        select attname, format_type(atttypid, null)
        from pg_attribute
        where attrelid = cast({{ seg_text(relation) }} as regclass) and attnum > 0 and not attisdropped
        order by attnum
    {% endset %}
    {{ return(run_query(query).rows) }}
{% endmacro %}

{# A hook. Postgres plans badly on a new table until it has looked at it. #}
{% macro seg_analyze() %}
    {% if target.type == "postgres" and model.config.materialized == "table" %}
        analyze {{ this }}
    {% endif %}
{% endmacro %}
