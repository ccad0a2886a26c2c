{# Postgres has no type named string or double. #}
{% macro seg_type(name) %}
    {% set on_postgres = {"string": "text", "double": "float8"} %}
    {{ return(on_postgres.get(name, name) if target.type == "postgres" else name) }}
{% endmacro %}

{% macro seg_as_text(value) -%} cast({{ value }} as {{ seg_type("string") }}) {%- endmacro %}

{% macro seg_as_double(value) -%} cast({{ value }} as {{ seg_type("double") }}) {%- endmacro %}

{# A query with these columns, given as {name: type}, and no rows. #}
{% macro seg_no_rows(columns) %}
    select
        {% for name, type in columns.items() %}
            cast(null as {{ seg_type(type) }}) as {{ name }} {{ "," if not loop.last }}
        {% endfor %}
    where false
{% endmacro %}

{# A relation's columns, as {name: kind}. A kind is one of the keys below.
dbt's own macro splits DuckDB's structs, and misses Postgres's materialized views. #}
{% macro seg_column_kinds(relation) %}
    {% set patterns = {
        "text": "(var)?char|string|text|citext",
        "short_float": "float|real",
        "float": "double",
        "number": "u?(tiny|small|big|huge)?int(eger)?$|decimal|numeric",
        "flag": "boolean",
        "zoned_time": "timestamp(.* with time zone|_ltz)",
        "time": "date|timestamp",
        "other": "",
    } %}
    {% set kinds = {} %}
    {% for name, type in adapter.dispatch("seg_column_types", "segmentation")(relation) %}
        {% for kind, pattern in patterns.items() if name not in kinds %}
            {% if modules.re.match("(?!.*])(" ~ pattern ~ ")", type | lower) or not pattern %}
                {% do kinds.update({name: kind}) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(kinds) }}
{% endmacro %}

{% macro default__seg_column_types(relation) %}
    {% set described = run_query("describe select * from " ~ relation) %}
    {{ return(described.select(["column_name", "column_type"]).rows) }}
{% endmacro %}

{# A schema's relations, as {name in lower case: table or view}. #}
{% macro seg_relations_in(schema) %}
    {{ return(dict(adapter.dispatch("seg_relations_in", "segmentation")(schema))) }}
{% endmacro %}

{% macro default__seg_relations_in(schema) %}
    {% set query %}
        select lower(table_name) as name, case when table_type = 'VIEW' then 'view' else 'table' end as type
        from information_schema.tables
        where lower(table_schema) = lower({{ seg_text(schema) }})
    {% endset %}
    {{ return(run_query(query).rows | map("list") | list) }}
{% endmacro %}
