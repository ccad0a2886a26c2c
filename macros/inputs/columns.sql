{# Opens an input: adds its `relation`, a `label` for messages, the `kinds` of all its columns, the
names of the user's `own` among them, and under `found` the user's name for each of ours that it has.
Before the input is built, as under `dbt compile`, it has no columns. #}
{% macro seg_open(input) %}
    {% set relation = seg_input_table(input) %}
    {% set kinds = seg_column_kinds(relation) if relation else {} %}
    {% set own = kinds | reject("in", ["seg_file", "seg_skipped_rows"]) | list %}
    {% set label = seg_source_name(input.source) %}

    {% set names = {} %}
    {% for name in own %}
        {% do names.setdefault(seg_name_key(name), []).append(name) %}
    {% endfor %}

    {% set found = {} %}
    {% for key, column in input.columns.items() if own and seg_name_key(column.unless) not in names %}
        {% set matches = (
            [column.source]
            if column.source in own
            else names.get(seg_name_key(column.source), []) | list
        ) %}
        {% for alias in (column.aliases if not matches else []) %}
            {% do matches.extend(names.get(seg_name_key(alias), [])) %}
        {% endfor %}
        {% if matches | length > 1 %}
            {{
                seg_stop(
                    "{} has several columns that could be its {}: {}. Set {} to one of them.".format(
                        label, key, seg_quoted(matches), column.setting
                    )
                )
            }}
        {% elif matches %} {% do found.update({key: matches[0]}) %}
        {% elif column.required %}
            {% set missing = seg_quoted([column.unless or column.source]) %}
            {{
                seg_stop(
                    "{} has no column {}. Its columns are {}.".format(
                        label, missing, seg_quoted(own)
                    )
                    ~ (" Set " ~ column.setting ~ " to one of them." if column.setting else "")
                )
            }}
        {% endif %}
    {% endfor %}
    {{ return(dict(input, relation=relation, label=label, kinds=kinds, own=own, found=found)) }}
{% endmacro %}

{# What is left of a name or a status once case, spaces, hyphens and underscores are ignored. #}
{% macro seg_name_key(name) %}
    {{ return(modules.re.sub("[\\s_-]", "", name).casefold() if name else none) }}
{% endmacro %}

{% macro seg_quoted(texts, most=30) %}
    {% set rest = " and " ~ (texts | length - most) ~ " more" if texts | length > most else "" %}
    {{ return('"' ~ texts[:most] | map("truncate", 60, true) | join('", "') ~ '"' ~ rest) }}
{% endmacro %}
