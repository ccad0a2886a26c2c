-- Python models have no var(), so the checked settings travel as data.
{{ config(pre_hook="{{ segmentation.seg_guard_demo() }}") }}
{% set settings = seg_settings() %}
{% set source_name = "seg_orders" if settings.seg_orders else "seg_olist" %}

select
    {{ seg_text(seg_version()) }} as version,
    {{ seg_text(tojson(settings)) }} as settings,
    {{ seg_text(seg_order_source()) }} as order_source,
    {{ seg_text(seg_relation_name(source_name, settings[source_name] or {})) }} as relation_name,
    {{ seg_is_empty_run() }} as is_empty_run
