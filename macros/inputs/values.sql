{# How a cell of some kind becomes an id, a text, a number or a time. The patterns hold no
backslash, which the engines' string literals treat differently. #}
{% macro seg_value(cell, kind, wanted) %}
    {% set is_text = kind in ["text", "other", "absent"] %}
    {% set types = {"money": "decimal(18, 4)", "factor": "decimal(26, 12)", "number": "double"} %}

    {% if wanted in types %}
        {# A float's shortest text is the decimal that was meant: 19.99, not 19.989999. #}
        {% set exact = seg_as_text(cell) if "float" in kind and wanted != "number" else cell %}
        cast({{ seg_filled(cell) if is_text else exact }} as {{ seg_type(types[wanted]) }})
    {% elif wanted == "timestamp" and is_text %}
        case
            when {{ seg_matches_whole(cell, "'.*:.*(Z|UTC|[-+][0-9:]+)'") }}
            then {{ seg_local_time(seg_with_tight_zone(cell)) }}
            else cast({{ seg_filled(cell) }} as timestamp)
        end
    {% elif kind == "zoned_time" %} {{ seg_local_time(cell) }}
    {% elif wanted == "timestamp" %} cast({{ cell }} as timestamp)
    {% elif wanted == "id" and "float" in kind %} {{ seg_sortable(seg_float_text(cell)) }}
    {% elif wanted == "id" %} {{ seg_sortable(seg_id(seg_as_text(cell), kind)) }}
    {% elif wanted == "text" or is_text %} {{ seg_as_text(cell) }}
    {% else %} {{ cell }}
    {% endif %}
{% endmacro %}

{# In a number or date column, these words mean that there is no value. #}
{% macro seg_filled(text) -%}
    case when lower({{ text }}) not in ('na', 'n/a', 'null', 'nan') then {{ text }} end
{%- endmacro %}

{% macro seg_with_tight_zone(text) -%}
    replace(replace(replace(replace({{ text }}, 'UTC', 'Z'), ' Z', 'Z'), ' +', '+'), ' -', '-')
{%- endmacro %}

{# Looking for a mark first spares most ids the patterns. Text such as 12.000 is left alone: it may
be twelve thousand, and must not merge with 12. #}
{% macro seg_id(text, kind) %}
    {% set saved_as_float = (
        "'-?[0-9]+[.]0+'"
        if kind == "number"
        else "'[0-9]+[.](00?|0000+)|[0-9]{4,}[.]000'"
    ) %}
    case
        when {{ text }} like '%@%'
        then lower({{ text }})
        when {{ text }} like '="%"'
        then nullif(split_part({{ text }}, '"', 2), '')
        when {{ text }} not like '%.%'
        then {{ text }}
        when {{ seg_matches_whole(text, saved_as_float) }}
        then split_part({{ text }}, '.', 1)
        else {{ text }}
    end
{% endmacro %}

{# An id in a float column, as text. Engines write a large float with an exponent. #}
{% macro seg_float_text(cell) -%}
    case
        when {{ cell }} = floor({{ cell }})
        then {{ seg_as_text("cast(" ~ cell ~ " as bigint)") }}
        else {{ seg_as_text(cell) }}
    end
{%- endmacro %}

{% macro seg_unless_missing(id) -%}
    case when not {{ seg_is_among(id, seg_setting("seg_missing_ids")) }} then {{ id }} end
{%- endmacro %}
