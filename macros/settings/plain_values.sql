{# Whether a plain value fits its kind, what the kind wants, and the value as the models use it. #}
{% macro seg_read_value(value, rule) %}
    {% set is_list = value is sequence and value is not string and value is not mapping %}
    {% set items = value if is_list else [] %}
    {% set numbers = (
        items
        | select("number")
        | reject("boolean")
        | select("lt", 1e14)
        | select("gt", -1e14)
        | list
    ) %}
    {% set texts = (
        items
        | reject("mapping")
        | reject("none")
        | map("string")
        | map("trim")
        | select
        | list
    ) %}
    {% set span = " from " ~ rule.range | join(" to ") %}
    {% set is_valid, wanted = false, none %}

    {% if rule.kind == "text" %}
        {% set is_valid = (value is string or value is integer) and value | string | trim != "" %}
        {% set wanted, value = "text", value | string %}
    {% elif rule.kind == "flag" %} {% set is_valid, wanted = value is boolean, "true or false" %}
    {% elif rule.kind == "whole" %}
        {# A var that holds env_var() arrives as text. #}
        {% set value = value | int if value is string and value.isdecimal() else value %}
        {% set is_valid = value is integer and rule.range[0] <= value <= rule.range[1] %}
        {% set wanted = "a whole number" ~ span %}
    {% elif rule.kind == "counts" %}
        {% set texts = texts if is_list else [value | string] %}
        {% set is_valid = (texts | join).isdecimal() or value == [] %}
        {% set wanted, value = "a row count or a list of them", texts | map("int") | list %}
    {% elif rule.kind == "positive" %}
        {% set is_valid = value is number and value is not boolean and 0 < value < 1e300 %}
        {% set wanted = "a number above 0" %}
    {% elif rule.kind == "span" %}
        {% set is_valid = (
            items | length == 2
            and items | select("integer") | list == items
            and rule.range[0] <= items[0] <= items[1] <= rule.range[1]
        ) %}
        {% set wanted = "[lowest, highest], both" ~ span %}
    {% elif rule.kind == "bounds" %}
        {% set is_valid = is_list and numbers | unique | sort == items %}
        {% set wanted = "a list of rising numbers" %}
    {% elif rule.kind == "texts" %}
        {% set is_valid = is_list and texts | length == items | length %}
        {% set wanted, value = (
            'a list of texts, with "null" in quotes',
            texts | map("lower") | list,
        ) %}
    {% elif rule.kind == "names" %}
        {% set is_valid = is_list and texts | unique | list | length == items | length <= 200 %}
        {% set wanted, value = "a list of up to 200 different column names", texts %}
    {% elif rule.kind == "zone" %}
        {% set is_valid = value is string and value in modules.pytz.all_timezones %}
        {% set wanted = "a time zone such as America/Sao_Paulo" %}
    {% elif rule.kind == "date" %}
        {% set wanted, value = "a date such as 2024-12-31", value | string %}
        {% if modules.re.fullmatch("[12][0-9]{3}-(0[1-9]|1[0-2])-[0-3][0-9]", value) %}
            {% set first = modules.datetime.date.fromisoformat(value[:8] ~ "01") %}
            {% set is_valid = (
                first + modules.datetime.timedelta(value[8:] | int - 1)
            ) | string == value %}
        {% endif %}
    {% endif %}
    {{ return({"is_valid": is_valid, "wanted": wanted, "value": value}) }}
{% endmacro %}
