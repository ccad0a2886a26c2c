{# Stops on values that seg_value() would misread. One pass counts them all. #}
{% macro seg_check_values(input) %}
    {% set checks = [] %}
    {% for key in (input.found if not seg_is_parsed(input) else []) %}
        {% for check in seg_value_checks(input, key) %}
            {% do checks.append(dict(check, key=key)) %}
        {% endfor %}
    {% endfor %}
    {% set factor_kinds = [seg_kind_of(input, "quantity"), seg_kind_of(input, "unit_price")] %}
    {# Text may not cast, so only typed factors are multiplied here. #}
    {% if not factor_kinds | select("in", ["absent", "text", "other"]) | list %}
        {% set product = seg_as_double("quantity") ~ " * " ~ seg_as_double("unit_price") %}
        {% do checks.append(
            {
                "key": "unit_price",
                "condition": "abs(" ~ product ~ ") >= 1e14",
                "problem": "too large once multiplied",
                "remedy": "Correct or empty such cells.",
            }
        ) %}
    {% endif %}
    {% if not checks %} {{ return(none) }} {% endif %}

    {% set counting %}
        select
            {% for check in checks %}
                case
                    when bool_or({{ check.excuse or "false" }}) then 0
                    else count(case when {{ check.condition }} then 1 end)
                end as count_{{ loop.index }} {{ "," if not loop.last }}
            {% endfor %}
        from {{ seg_cells(input) }}
    {% endset %}
    {% for check, count in zip(checks, run_query(counting).rows[0]) if count %}
        {% set examples %}
            select distinct '"' || {{ seg_as_text(check.key) }} || '"' as example
            from {{ seg_cells(input) }}
            where {{ check.condition }}
            order by example
            limit 3
        {% endset %}
        {% set shown = run_query(examples).columns[0] | map("truncate", 60, true) | join(", ") %}
        {{
            seg_stop(
                '{}: column "{}" has {} {} {}, such as {}. {}'.format(
                    input.label,
                    input.found[check.key],
                    count,
                    "value" if count == 1 else "values",
                    check.problem,
                    shown,
                    check.remedy,
                )
            )
        }}
    {% endfor %}
{% endmacro %}

{# The values that meet a `condition` are refused, unless any value meets the `excuse`. #}
{% macro seg_value_checks(input, key) %}
    {% set kind, wanted = seg_kind_of(input, key), input.columns[key].kind %}
    {% set text = seg_filled(seg_as_text(key)) %}
    {% set convert = (
        "Set "
        ~ input.setting
        ~ ".parse_text to true to read it as a file's text is read."
        if target.type == "duckdb"
        else "Convert the column in a model. Only DuckDB reads other text, with parse_text: true."
    ) %}
    {% set correct = "Correct or empty such cells." %}
    {% set checks = [] %}

    {% if wanted == "id" and (kind == "text" or "float" in kind) %}
        {# The plus tells a spreadsheet's rounding from a hexadecimal id such as 12e45. #}
        {% set ruined = "'[0-9]([.,][0-9]+)?[eE][+][0-9]+|#(N/A|REF!|VALUE!|NAME[?]|DIV/0!|NUM!|NULL!|ERROR!|#+)'" %}
        {% set has_mark = "(" ~ key ~ " like '%+%' or " ~ key ~ " like '#%')" %}
        {% do checks.append(
            {
                "condition": (
                    has_mark ~ " and " ~ seg_matches_whole(key, ruined)
                    if kind == "text"
                    else "abs(" ~ key ~ ") >= " ~ (1e15 if kind == "float" else 2**24)
                ),
                "problem": "that a spreadsheet or a float has ruined",
                "remedy": "Different ids may have merged: export the column again as text.",
            }
        ) %}
    {% elif wanted == "timestamp" %}
        {% set day = "(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31" %}
        {% set leap_day = (
            "(19(0[48]|[2468][048]|[13579][26])|20([02468][048]|[13579][26]))-02-29"
        ) %}
        {% set zone = "( ?(Z|UTC|[-+](0[0-9]|1[0-4])(:?[0-5][0-9])?))?" %}
        {% set time = (
            "([ T]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+)?" ~ zone ~ ")?)?"
        ) %}
        {% set iso = "'([1-9][0-9]{3}-(" ~ day ~ ")|" ~ leap_day ~ ")" ~ time ~ "'" %}
        {% do checks.append(
            {
                "condition": key ~ " not between date '0001-01-02' and date '9999-12-31'",
                "problem": "without an end",
                "remedy": correct,
            }
            if "time" in kind
            else {
                "condition": "not " ~ seg_matches_whole(text, iso),
                "problem": "that cannot be read as an ISO date",
                "remedy": convert,
            }
        ) %}
    {% elif wanted in ["money", "factor", "number"] %}
        {% set number = key %}
        {% if kind != "number" and "float" not in kind %}
            {% set is_plain = seg_matches_whole(
                text, "'[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{1,2})?'"
            ) %}
            {% set is_unclear = seg_matches_whole(text, "'[-+]?[1-9][0-9]{0,2}[.][0-9]{3}'") %}
            {% set number = "case when " ~ is_plain ~ " then " ~ text ~ " end" %}
            {% do checks.append(
                {
                    "condition": "not " ~ is_plain,
                    "problem": "that cannot be read as a plain number",
                    "remedy": convert,
                }
            ) %}
            {% do checks.append(
                {
                    "condition": is_unclear,
                    "excuse": (
                        "true"
                        if input.source.decimal_separator == "."
                        else text ~ " like '%.%' and not " ~ is_unclear
                    ),
                    "problem": "where the point could set off either decimals or thousands",
                    "remedy": "Set " ~ input.setting ~ '.decimal_separator to "." or ",".',
                }
            ) %}
        {% endif %}
        {% do checks.append(
            {
                "condition": "abs(" ~ seg_as_double(number) ~ ") >= 1e14",
                "problem": "infinite or too large",
                "remedy": correct,
            }
        ) %}
    {% endif %}
    {{ return(checks) }}
{% endmacro %}
