-- Built last, so its row stands for a build in which every public table was made.
{% for table in seg_public_tables() %}
-- depends_on: {{ ref(table) }}
{% endfor %}
select
    cast('{{ run_started_at.strftime("%Y-%m-%d %H:%M:%S") }}' as timestamp) as built_at,
    {{ seg_text(invocation_id) }} as build_id,
    {{ seg_text(seg_version()) }} as version,
    {{ seg_order_source() == "demo" }} as is_demo,
    {{ seg_text(seg_order_source()) }} as order_source,
    (select max(as_of_date) from {{ ref("int_seg__as_of_dates") }}) as as_of_date,
    {{ seg_text(tojson(seg_settings())) }} as settings
where {{ not seg_is_empty_run() }}
