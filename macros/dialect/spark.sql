{# Spark's spellings of the macros in this folder. #}
{% macro spark__seg_text(value) %}
    {{ return("'" ~ value.replace("\\", "\\\\").replace("'", "\\'") ~ "'") }}
{% endmacro %}

{% macro spark__seg_comment_on_column(relation, column, comment) %}
    {{ "alter table " ~ relation ~ " alter column " ~ column ~ " comment " ~ seg_text(comment) }}
{% endmacro %}

{% macro spark__seg_days_between(earlier, later) -%}
    datediff({{ later }}, {{ earlier }})
{%- endmacro %}

{# The adapter keeps the session in UTC. #}
{% macro spark__seg_local_time(instant, zone) -%}
    convert_timezone('UTC', {{ zone }}, cast(cast({{ instant }} as timestamp_ltz) as timestamp_ntz))
{%- endmacro %}

{% macro spark__seg_matches_whole(text, pattern) -%}
    regexp_like({{ text }}, '^(?:' || {{ pattern }} || ')$')
{%- endmacro %}

{# Spark's hash passes over a null, but the text of a struct shows where it is. #}
{% macro spark__seg_hash(values) -%}
    xxhash64(cast(struct({{ values | join(", ") }}) as string))
{%- endmacro %}

{% macro spark__seg_list_texts(text) -%}
    nullif(array_join(array_sort(collect_list({{ text }})), ', '), '')
{%- endmacro %}

{% macro spark__seg_count_up_to(last) -%} explode(sequence(0, {{ last }})) {%- endmacro %}

{% macro spark__seg_with_commas(number) -%} format_number({{ number }}, 0) {%- endmacro %}

{# Spark describes a timestamp with a zone by the plain name. #}
{% macro spark__seg_column_types(relation) %}
    {% set types = [] %}
    {% for row in run_query("describe query select * from " ~ relation) %}
        {% do types.append([row[0], "timestamp_ltz" if row[1] == "timestamp" else row[1]]) %}
    {% endfor %}
    {{ return(types) }}
{% endmacro %}

{# A Parquet table has no delete. #}
{% macro spark__seg_replace_rows(relation, condition, rows, kept_rows) %}
    {{ "insert overwrite " ~ relation ~ " values " ~ (rows + kept_rows) | join(", ") }}
{% endmacro %}

{% macro spark__seg_relations_in(schema) %}
    {% set relations = [] %}
    {% if schema | lower in run_query("show databases").columns[0] | map("lower") %}
        {% for row in run_query("show table extended in " ~ seg_identifier(schema) ~ " like '*'") if not row[2] %}
            {% do relations.append([row[1], "view" if "Type: VIEW" in row[3] else "table"]) %}
        {% endfor %}
    {% endif %}
    {{ return(relations) }}
{% endmacro %}
