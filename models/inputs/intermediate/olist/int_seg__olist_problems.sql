-- Keys under which an Olist table holds two different rows. Joining those would multiply money.
{{ config(post_hook="{{ segmentation.seg_stop_on_problems(this) }}") }}

{% for table, key in seg_olist_keys().items() if key %}
    select
        1 as priority,
        'The Olist {{ table }} table has different rows under one {{ key | join(" and ") }}, such as '
        || min(concat_ws(', ', {{ key | join(", ") }}))
        || ' (keys affected: '
        || count(*)
        || '). Keep one row for each.' as message
    from
        (
            select {{ key | join(", ") }}
            from {{ ref("raw_seg__olist_" ~ table) }}
            where {{ key[0] }} is not null
            group by {{ key | join(", ") }}
            having min(row_hash) <> max(row_hash)
        ) as conflicts
    having count(*) > 0 {{ "union all" if not loop.last }}
{% endfor %}
