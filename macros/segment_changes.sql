{# The settings that can move a customer whose orders are the same. Where the orders are read from is
not among them, since a nightly export may have a new name each time. #}
{% macro seg_scoring_settings() %}
    {% set orders = seg_setting("seg_orders") or {} %}
    {% set settings = dict(orders.get("columns", {}), amount_per=orders.get("amount_per")) %}
    {% for name in [
        "seg_excluded_statuses",
        "seg_missing_ids",
        "seg_frequency",
        "seg_lookback_days",
        "seg_time_zone",
        "seg_score_levels",
        "seg_scoring",
        "seg_score_by",
        "seg_cutoffs",
    ] %}
        {% do settings.update({name: seg_setting(name)}) %}
    {% endfor %}
    {{ return(tojson(settings | dictsort | rejectattr("1", "none") | list)) }}
{% endmacro %}
