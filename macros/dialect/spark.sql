{# Spark's spellings of the macros in functions.sql and quoting.sql. #}
{% macro spark__seg_text(value) %}
    {{ return("'" ~ value.replace("\\", "\\\\").replace("'", "\\'") ~ "'") }}
{% endmacro %}

{% macro spark__seg_comment_on_column(relation, column, comment) %}
    {{ "alter table " ~ relation ~ " alter column " ~ column ~ " comment " ~ seg_text(comment) }}
{% endmacro %}

{% macro spark__seg_days_between(earlier, later) -%}
    datediff({{ later }}, {{ earlier }})
{%- endmacro %}

{% macro spark__seg_matches_whole(text, pattern) -%}
    regexp_like({{ text }}, '^(?:' || {{ pattern }} || ')$')
{%- endmacro %}

{% macro spark__seg_list_texts(text) -%}
    nullif(array_join(array_sort(collect_list({{ text }})), ', '), '')
{%- endmacro %}

{% macro spark__seg_quartiles(number) -%}
    percentile({{ number }}, array(0.25, 0.5, 0.75))
{%- endmacro %}

{% macro spark__seg_element(array, position) -%}
    element_at({{ array }}, {{ position }})
{%- endmacro %}

{% macro spark__seg_each(array) -%} explode({{ array }}) {%- endmacro %}

{% macro spark__seg_json_member(json, member, fields, is_array) -%}
    {% set typed = [] %}
    {% for name, type in fields.items() %}
        {% do typed.append(name ~ ": " ~ (type if type is string else "array<" ~ type[0] ~ ">")) %}
    {% endfor %}
    {% set struct = "struct<" ~ typed | join(", ") ~ ">" %}
    from_json(
        get_json_object({{ json }}, '$.{{ member }}'),
        '{{ "array<" ~ struct ~ ">" if is_array else struct }}'
    )
{%- endmacro %}

{% macro spark__seg_value_of_largest(value, key) -%}
    max_by({{ value }}, struct({{ key }}, {{ value }})) filter (where {{ value }} is not null)
{%- endmacro %}

{% macro spark__seg_json_text(json, path) -%}
    get_json_object({{ json }}, '$.{{ path }}')
{%- endmacro %}

{% macro spark__seg_split_words(text) -%}
    regexp_replace({{ text }}, '([a-z])([A-Z])', '$1 $2')
{%- endmacro %}

{# Spark's corr() stops on a constant column, with a division by zero. #}
{% macro spark__seg_correlation(a, b) -%}
    try_divide(
        regr_sxy({{ a }}, {{ b }}), sqrt(regr_sxx({{ a }}, {{ b }}) * regr_syy({{ a }}, {{ b }}))
    )
{%- endmacro %}
