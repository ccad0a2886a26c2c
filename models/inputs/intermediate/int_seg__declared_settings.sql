-- Python models have no var(), so the checked settings travel as data.
{{ config(enabled=seg_python_settings() | length > 0) }}
{% do seg_guard_demo() %}
{% set inputs = {} %}
{% for name, input in seg_inputs().items() if input.reader %}
    {% do inputs.update(
        {name: dict(input, relation_name=seg_relation_name(input.setting, input.source))}
    ) %}
{% endfor %}

select
    {{ seg_text(seg_version()) }} as version,
    {{ seg_text(tojson(seg_settings())) }} as settings,
    {{ seg_text(seg_order_source()) }} as order_source,
    {{ seg_text(tojson(inputs)) }} as inputs,
    {{ seg_is_empty_run() }} as is_empty_run
