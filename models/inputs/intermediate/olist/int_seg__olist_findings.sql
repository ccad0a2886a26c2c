-- Keys under which an Olist table holds two different rows. Joining those would multiply money.
{{ seg_view() }}
{{ config(enabled=seg_order_source() in ["olist", "demo"]) }}

{% for table, input in seg_olist_inputs().items() if input["keys"] %}
    {% set key = input["keys"] | join(", ") %}
    select
        'error' as severity,
        0 as priority,
        'The Olist {{ table }} table has different rows under one {{ input["keys"] | join(" and ") }}, such as '
        || min(concat_ws(', ', {{ key }}))
        || ' (keys affected: '
        || count(*)
        || '). Keep one row for each.' as message
    from
        (
            select {{ key }}
            from {{ seg_rows(seg_open(input), is_checked=true) }} as typed
            where {{ input["keys"][0] }} is not null
            group by {{ key }}
            having min(row_hash) <> max(row_hash)
        ) as conflicts
    having count(*) > 0 {{ "union all" if not loop.last }}
{% endfor %}
