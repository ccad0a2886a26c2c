{# In a from clause: an opened input's rows with our columns, typed, and `row_hash` and `file`,
which tell its rows apart. Values that would not read stop the build. #}
{% macro seg_rows(input, is_checked=false) %}
    {% if input.own and seg_is_building() and not is_checked %}
        {% do seg_check_values(input) %}
    {% endif %}
    (
        select
            {% for key, column in input.columns.items() %}
                {{ seg_value(key, seg_kind_of(input, key), column.kind) }} as {{ key }},
            {% endfor %}
            row_hash,
            file
        from {{ seg_cells(input) }}
    )
{% endmacro %}

{% macro seg_kind_of(input, key) %}
    {{ return(input.kinds.get(input.found.get(key), "absent")) }}
{% endmacro %}

{# In a from clause: the same before typing. Text is trimmed, and empty text and NaN are null. #}
{% macro seg_cells(input) %}
    (
        select
            {% for key in input.columns %}
                {{ seg_cell(input, input.found.get(key)) }} as {{ key }},
            {% endfor %}
            {{ seg_row_hash(input) }} as row_hash,
            {{ seg_as_text("seg_file" if input.own and "seg_file" in input.kinds else "null") }}
            as file
            {{ "from " ~ input.relation if input.own }}
            {{ "where false" if seg_is_empty_run() or not input.own }}
    ) as cells
{% endmacro %}

{% macro seg_row_hash(input) %}
    {% set cells = [] %}
    {% for name in input.own %} {% do cells.append(seg_identifier(name)) %} {% endfor %}
    {{ return(seg_hash(cells) if cells else 0) }}
{% endmacro %}

{% macro seg_cell(input, name) %}
    {% if name is none %} {{ return(seg_as_text("null")) }} {% endif %}
    {% set cell, kind = seg_identifier(name), input.kinds[name] %}
    {% if "float" in kind %}
        {% set nan = seg_as_double("'NaN'") %}
        {{ return("case when " ~ cell ~ " <> " ~ nan ~ " then " ~ cell ~ " end") }}
    {% elif kind not in ["text", "other"] or (kind == "text" and seg_is_parsed(input)) %}
        {{ return(cell) }}
    {% endif %}
    {% set padding = seg_text(" \t\r\n\u00a0\u2009\u202f\u3000\u200b\ufeff") %}
    {% set text = seg_as_text(cell) %}
    {# Trimming a set of characters is slow, so only text with a suspect end pays for it. #}
    case
        when ascii({{ text }}) between 33 and 126 and ascii(right({{ text }}, 1)) between 33 and 126
        then {{ text }}
        else nullif(trim(both {{ padding }} from {{ text }}), '')
    end
{% endmacro %}

{# Whether the reader has trimmed, checked and typed the input. On Spark it only opens a file. #}
{% macro seg_is_parsed(input) %}
    {{ return(input.reader and target.type == "duckdb") }}
{% endmacro %}
