{# Functions that only the cluster models need, on DuckDB and Spark. #}
{# In a select list: one row for each element of an array. #}
{% macro seg_each(array) %}
    {{ return(adapter.dispatch("seg_each", "segmentation")(array)) }}
{% endmacro %}

{% macro default__seg_each(array) -%} unnest({{ array }}) {%- endmacro %}

{% macro spark__seg_each(array) -%} explode({{ array }}) {%- endmacro %}

{# One member of a JSON object, as a struct with these fields, or as an array of such structs.
A field's type is an SQL type, or ["double"] for an array. #}
{% macro seg_json_member(json, member, fields, is_array=false) %}
    {{
        return(
            adapter.dispatch("seg_json_member", "segmentation")(json, member, fields, is_array)
        )
    }}
{% endmacro %}

{% macro default__seg_json_member(json, member, fields, is_array) -%}
    from_json(
        json_extract({{ json }}, '$.{{ member }}'), '{{ tojson([fields] if is_array else fields) }}'
    )
{%- endmacro %}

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

{# One member of a JSON object, as JSON text. #}
{% macro seg_json_text(json, path) %}
    {{ return(adapter.dispatch("seg_json_text", "segmentation")(json, path)) }}
{% endmacro %}

{% macro default__seg_json_text(json, path) -%}
    json_extract_string({{ json }}, '$.{{ path }}')
{%- endmacro %}

{% macro spark__seg_json_text(json, path) -%}
    get_json_object({{ json }}, '$.{{ path }}')
{%- endmacro %}

{# Text with a space where a capital follows a small letter. #}
{% macro seg_split_words(text) %}
    {{ return(adapter.dispatch("seg_split_words", "segmentation")(text)) }}
{% endmacro %}

{% macro default__seg_split_words(text) -%}
    regexp_replace({{ text }}, '([a-z])([A-Z])', '\1 \2', 'g')
{%- endmacro %}

{% macro spark__seg_split_words(text) -%}
    regexp_replace({{ text }}, '([a-z])([A-Z])', '$1 $2')
{%- endmacro %}

{# An aggregate: Pearson's correlation, which is null or NaN where it is undefined. #}
{% macro seg_correlation(a, b) %}
    {{ return(adapter.dispatch("seg_correlation", "segmentation")(a, b)) }}
{% endmacro %}

{% macro default__seg_correlation(a, b) -%} corr({{ a }}, {{ b }}) {%- endmacro %}

{# Spark's corr() stops on a constant column, with a division by zero. #}
{% macro spark__seg_correlation(a, b) -%}
    try_divide(
        regr_sxy({{ a }}, {{ b }}), sqrt(regr_sxx({{ a }}, {{ b }}) * regr_syy({{ a }}, {{ b }}))
    )
{%- endmacro %}
