{# Every setting, with its default and its rule. seg_checked() explains the kinds of rule. #}
{% macro seg_setting_rules() %}
    {% set text = {"kind": "text"} %}
    {% set source = seg_source_keys() %}
    {% set order_columns = {
        "customer_id": text,
        "order_date": text,
        "amount": text,
        "quantity": text,
        "unit_price": text,
        "order_id": text,
        "status": text,
        "currency": text,
    } %}
    {% set orders = dict(
        source,
        columns={"kind": "keys", "keys": order_columns, "default": {}},
        attributes={"kind": "names", "default": []},
        amount_per={"words": ["row", "order"]},
    ) %}
    {% set bounds = {"kind": "bounds"} %}
    {% set history = {
        "every": {"words": ["month", "week"], "default": "month"},
        "count": {"kind": "whole", "range": [0, 520], "default": 12},
    } %}
    {{
        return(
            {
                "seg_olist": {
                    "kind": "keys",
                    "keys": {"path": text, "schema": text},
                    "also": seg_check_olist,
                },
                "seg_orders": {"kind": "keys", "keys": orders, "also": seg_check_orders},
                "seg_excluded_statuses": {
                    "kind": "texts",
                    "default": [
                        "canceled",
                        "cancelled",
                        "unavailable",
                        "failed",
                        "voided",
                        "expired",
                        "refunded",
                    ],
                },
                "seg_missing_ids": {
                    "kind": "texts",
                    "default": ["null", "na", "n/a", "nan", "none", "guest"],
                },
                "seg_frequency": {"words": ["orders", "days"], "default": "orders"},
                "seg_as_of_date": {"kind": "date"},
                "seg_lookback_days": {"kind": "whole", "range": [1, 36500]},
                "seg_time_zone": {"kind": "zone", "default": "UTC"},
                "seg_score_levels": {"kind": "whole", "range": [2, 9], "default": 5},
                "seg_scoring": {"words": ["quantile", "ntile"], "default": "quantile"},
                "seg_cutoffs": {
                    "kind": "keys",
                    "keys": {"recency": bounds, "frequency": bounds, "monetary": bounds},
                    "default": {},
                    "also": seg_check_cutoffs,
                },
                "seg_segment_map": text,
                "seg_history": {"kind": "keys", "keys": history, "default": {}},
                "seg_backtest_days": {"kind": "whole", "range": [0, 3650], "default": 90},
                "seg_export_path": text,
                "seg_demo_customers": {"kind": "whole", "range": [1, 20000000], "default": 5000},
                "seg_clusterings": seg_clusterings_rule(),
            }
        )
    }}
{% endmacro %}

{% macro seg_source_keys() %}
    {% set text = {"kind": "text"} %}
    {% set source = {
        "path": text,
        "model": text,
        "table": text,
        "encoding": text,
        "date_format": text,
        "decimal_separator": {"words": [".", ","]},
        "sheet": text,
    } %}
    {{ return(source) }}
{% endmacro %}
