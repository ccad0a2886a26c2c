-- depends_on: {{ ref("int_seg__accepted_input") }}
{% set inputs = {} %}
{% for name, input in seg_inputs().items() %}
    {% do inputs.update({name: seg_open(dict(input, columns={}))}) %}
{% endfor %}

with
    profiles as (
        {{
            seg_no_rows(
                {
                    "table_name": "string",
                    "row_count": "bigint",
                    "skipped_count": "bigint",
                    "column_count": "int",
                    "duplicate_count": "bigint",
                    "null_count": "bigint",
                    "column_names": "string",
                    "columns_with_nulls": "string",
                }
            )
        }}
        {% for name, input in inputs.items() if input.own and not seg_is_empty_run() %}
            union all
            select
                '{{ name }}',
                row_count,
                skipped_count,
                {{ input.own | length }},
                row_count - distinct_count,
                0
                {% for column in input.own %} + (row_count - filled_{{ loop.index }}) {% endfor %},
                {{ seg_text(input.own | join(", ")) }},
                nullif(
                    ''
                    {% for column in input.own %}
                        || case
                            when filled_{{ loop.index }} < row_count
                            then {{ seg_text(", " ~ column) }}
                            else ''
                        end
                    {% endfor %},
                    ''
                )
            from
                (
                    select
                        count(*) as row_count,
                        {{ "max(seg_skipped_rows)" if "seg_skipped_rows" in input.kinds else 0 }}
                        as skipped_count,
                        {% for column in input.own %}
                            count({{ seg_cell(input, column) }}) as filled_{{ loop.index }},
                        {% endfor %}
                        count(distinct {{ seg_row_hash(input) }}) as distinct_count
                    from {{ input.relation }}
                ) as counts
        {% endfor %}
    )

select
    table_name,
    row_count,
    skipped_count,
    column_count,
    duplicate_count,
    null_count,
    column_names,
    substr(columns_with_nulls, 3) as columns_with_nulls
from profiles
where row_count > 0
order by table_name
