-- depends_on: {{ ref("int_seg__accepted_input") }}
{% set inputs = {"orders": "raw_seg__orders"} %}
{% if seg_order_source() in ["olist", "demo"] %}
    {% for table in seg_olist_keys() %}
        {% do inputs.update({table: "raw_seg__olist_" ~ table}) %}
    {% endfor %}
{% endif %}

with
    -- The reader notes each row's hash and its empty columns. Equal rows have equal gaps, so
    -- duplicates can be counted within each pattern of gaps.
    patterns as (
        {% for table, raw in inputs.items() %}
            select
                '{{ table }}' as table_name,
                empty_columns,
                min(source_columns) as source_columns,
                count(*) as row_count,
                count(distinct row_hash) as distinct_count
            from {{ ref(raw) }}
            group by empty_columns {{ "union all" if not loop.last }}
        {% endfor %}
    ),

    tables as (
        select
            table_name,
            min(source_columns) as source_columns,
            cast(sum(row_count) as bigint) as row_count,
            cast(sum(row_count - distinct_count) as bigint) as duplicate_count
        from patterns
        group by table_name
    ),

    empty_cells as (
        select table_name, row_count, {{ seg_each("split(empty_columns, chr(31))") }} as column_name
        from patterns
        where empty_columns <> ''
    ),

    columns_with_gaps as (
        select table_name, column_name, sum(row_count) as null_count
        from empty_cells
        group by table_name, column_name
    ),

    gaps as (
        select
            table_name,
            sum(null_count) as null_count,
            {{ seg_list_texts("column_name") }} as columns_with_nulls
        from columns_with_gaps
        group by table_name
    )

select
    tables.table_name,
    tables.row_count,
    cast(
        length(source_columns) - length(replace(source_columns, chr(31), '')) + 1 as int
    ) as column_count,
    tables.duplicate_count,
    cast(coalesce(gaps.null_count, 0) as bigint) as null_count,
    replace(source_columns, chr(31), ', ') as column_names,
    gaps.columns_with_nulls
from tables
left join gaps on tables.table_name = gaps.table_name
order by tables.table_name
