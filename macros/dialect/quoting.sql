{# Users' text enters SQL only through these. #}
{% macro seg_text(value) %}
    {{
        return(
            seg_as_text("null")
            if value is none
            else adapter.dispatch("seg_text", "segmentation")(value | string)
        )
    }}
{% endmacro %}

{% macro default__seg_text(value) %}
    {{ return("'" ~ value.replace("'", "''") ~ "'") }}
{% endmacro %}

{% macro seg_identifier(name) %}
    {% set mark = adapter.quote("")[0] %}
    {{ return(mark ~ name.replace(mark, mark ~ mark) ~ mark) }}
{% endmacro %}

{# Whether text is in a list of lower-case words, ignoring case. Never null. #}
{% macro seg_is_among(expression, words) %}
    {% set literals = [] %}
    {% for word in words %} {% do literals.append(seg_text(word)) %} {% endfor %}
    {{
        return(
            "coalesce(lower(" ~ expression ~ ") in (" ~ literals | join(", ") ~ "), false)"
            if words
            else "false"
        )
    }}
{% endmacro %}

{% macro seg_comment_on_column(relation, column, comment) %}
    {{
        return(
            adapter.dispatch("seg_comment_on_column", "segmentation")(relation, column, comment)
        )
    }}
{% endmacro %}

{% macro default__seg_comment_on_column(relation, column, comment) %}
    comment on column {{ relation }}.{{ column }} is {{ seg_text(comment) }}
{% endmacro %}

{# One row of a values list. It is called for many rows, so it asks for the dialect only once. #}
{% macro seg_values_row(values) %}
    {% set quote = adapter.dispatch("seg_text", "segmentation") %}
    {% set literals = [] %}
    {% for value in values %}
        {% do literals.append(
            "null" if value is none else quote(value) if value is string else value
        ) %}
    {% endfor %}
    {{ return("(" ~ literals | join(", ") ~ ")") }}
{% endmacro %}
