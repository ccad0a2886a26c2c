{# Fails on a repeated key, and on a null in a key column that is not listed as nullable. #}
{% test seg_has_grain(model, columns, nullable=[]) %}
    select {% for column in columns %} {{ column }}, {% endfor %} count(*) as row_count
    from {{ model }}
    {% if columns %} group by {{ columns | join(", ") }} {% endif %}
    having
        count(*) > 1
        {% for column in columns if column not in nullable %} or {{ column }} is null {% endfor %}
{% endtest %}
