{# Functions that engines spell differently. The defaults are DuckDB's. #}
{% macro seg_days_between(earlier, later) %}
    {{ return(adapter.dispatch("seg_days_between", "segmentation")(earlier, later)) }}
{% endmacro %}

{% macro default__seg_days_between(earlier, later) -%}
    cast({{ later }} - {{ earlier }} as int)
{%- endmacro %}

{# A timestamp with a zone, on the clocks of seg_time_zone. The session's zone plays no part. #}
{% macro seg_local_time(instant) %}
    {% set zone = seg_text(seg_setting("seg_time_zone")) %}
    {{ return(adapter.dispatch("seg_local_time", "segmentation")(instant, zone)) }}
{% endmacro %}

{% macro default__seg_local_time(instant, zone) -%}
    timezone({{ zone }}, cast({{ instant }} as timestamptz))
{%- endmacro %}

{% macro seg_matches_whole(text, pattern) %}
    {{ return(adapter.dispatch("seg_matches_whole", "segmentation")(text, pattern)) }}
{% endmacro %}

{% macro default__seg_matches_whole(text, pattern) -%}
    regexp_full_match({{ text }}, {{ pattern }})
{%- endmacro %}

{# Text that sorts by code point, whatever the database's language. #}
{% macro seg_sortable(text) %}
    {{ return(adapter.dispatch("seg_sortable", "segmentation")(text)) }}
{% endmacro %}

{% macro default__seg_sortable(text) -%} {{ text }} {%- endmacro %}

{# A whole number that is equal for equal values. It differs between engines. #}
{% macro seg_hash(values) %}
    {{ return(adapter.dispatch("seg_hash", "segmentation")(values)) }}
{% endmacro %}

{% macro default__seg_hash(values) -%} hash({{ values | join(", ") }}) {%- endmacro %}

{# An aggregate: the texts that are not null, sorted and joined by commas. #}
{% macro seg_list_texts(text) %}
    {{ return(adapter.dispatch("seg_list_texts", "segmentation")(text)) }}
{% endmacro %}

{% macro default__seg_list_texts(text) -%}
    string_agg({{ text }}, ', ' order by {{ text }})
{%- endmacro %}

{# An aggregate: the value on the row with the least key. Rows whose key is null play no part. #}
{% macro seg_min_by(value, key) %}
    {{ return(adapter.dispatch("seg_min_by", "segmentation")(value, key)) }}
{% endmacro %}

{% macro default__seg_min_by(value, key) -%} min_by({{ value }}, {{ key }}) {%- endmacro %}

{# As a column of a select: repeats the row for each whole number from 0 to `last`. #}
{% macro seg_count_up_to(last) %}
    {{ return(adapter.dispatch("seg_count_up_to", "segmentation")(last)) }}
{% endmacro %}

{% macro default__seg_count_up_to(last) -%} unnest(generate_series(0, {{ last }})) {%- endmacro %}

{# A whole number as text, with commas between the thousands. #}
{% macro seg_with_commas(number) %}
    {{
        return(
            adapter.dispatch("seg_with_commas", "segmentation")("cast(" ~ number ~ " as bigint)")
        )
    }}
{% endmacro %}

{% macro default__seg_with_commas(number) -%} format('{:,}', {{ number }}) {%- endmacro %}
