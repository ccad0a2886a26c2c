{# Functions that engines spell differently. The defaults are DuckDB's. #}
{% macro seg_days_between(earlier, later) %}
    {{ return(adapter.dispatch("seg_days_between", "segmentation")(earlier, later)) }}
{% endmacro %}

{% macro default__seg_days_between(earlier, later) -%}
    cast({{ later }} - {{ earlier }} as int)
{%- endmacro %}

{% macro seg_matches_whole(text, pattern) %}
    {{ return(adapter.dispatch("seg_matches_whole", "segmentation")(text, pattern)) }}
{% endmacro %}

{% macro default__seg_matches_whole(text, pattern) -%}
    regexp_full_match({{ text }}, {{ pattern }})
{%- endmacro %}

{# An aggregate: the texts that are not null, sorted and joined by commas. #}
{% macro seg_list_texts(text) %}
    {{ return(adapter.dispatch("seg_list_texts", "segmentation")(text)) }}
{% endmacro %}

{% macro default__seg_list_texts(text) -%}
    string_agg({{ text }}, ', ' order by {{ text }})
{%- endmacro %}

{# An aggregate: the three interpolated quartiles, as an array for seg_element(). #}
{% macro seg_quartiles(number) %}
    {{ return(adapter.dispatch("seg_quartiles", "segmentation")(number)) }}
{% endmacro %}

{% macro default__seg_quartiles(number) -%}
    quantile_cont({{ number }}, [0.25, 0.5, 0.75])
{%- endmacro %}

{# An array's element, counting from 1. #}
{% macro seg_element(array, position) %}
    {{ return(adapter.dispatch("seg_element", "segmentation")(array, position)) }}
{% endmacro %}

{% macro default__seg_element(array, position) -%} {{ array }} [{{ position }}] {%- endmacro %}

{# In a select list: one row for each element of an array. #}
{% macro seg_each(array) %}
    {{ return(adapter.dispatch("seg_each", "segmentation")(array)) }}
{% endmacro %}

{% macro default__seg_each(array) -%} unnest({{ array }}) {%- endmacro %}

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

{# An aggregate: the value, not null, on the row with the largest key. The larger value wins a tie. #}
{% macro seg_value_of_largest(value, key) %}
    {{ return(adapter.dispatch("seg_value_of_largest", "segmentation")(value, key)) }}
{% endmacro %}

{% macro default__seg_value_of_largest(value, key) -%}
    arg_max({{ value }}, ({{ key }}, {{ value }}))
{%- endmacro %}

{# One member of a JSON object, as JSON text. #}
{% macro seg_json_text(json, path) %}
    {{ return(adapter.dispatch("seg_json_text", "segmentation")(json, path)) }}
{% endmacro %}

{% macro default__seg_json_text(json, path) -%}
    json_extract_string({{ json }}, '$.{{ path }}')
{%- endmacro %}

{# Text with a space where a capital follows a small letter. #}
{% macro seg_split_words(text) %}
    {{ return(adapter.dispatch("seg_split_words", "segmentation")(text)) }}
{% endmacro %}

{% macro default__seg_split_words(text) -%}
    regexp_replace({{ text }}, '([a-z])([A-Z])', '\1 \2', 'g')
{%- endmacro %}

{# An aggregate: Pearson's correlation, which is null or NaN where it is undefined. #}
{% macro seg_correlation(a, b) %}
    {{ return(adapter.dispatch("seg_correlation", "segmentation")(a, b)) }}
{% endmacro %}

{% macro default__seg_correlation(a, b) -%} corr({{ a }}, {{ b }}) {%- endmacro %}
