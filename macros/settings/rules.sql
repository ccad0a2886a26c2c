{# Every setting, with its default and its rule. seg_checked() explains the kinds of rule. A large
rule is a macro beside its feature, and is built only when its setting is read. #}
{% macro seg_setting_rules() %}
    {% set text, bounds = {"kind": "text"}, {"kind": "bounds"} %}
    {% set history = {
        "every": {"words": ["month", "week"], "default": "month"},
        "count": {"kind": "whole", "range": [0, 520], "default": 12},
    } %}
    {{
        return(
            {
                "seg_olist": {
                    "kind": "keys",
                    "keys": {"path": text, "schema": text, "parse_text": {"kind": "flag"}},
                    "also": seg_check_olist,
                },
                "seg_orders": seg_orders_rule,
                "seg_customer_table": seg_customer_table_rule,
                "seg_erased": seg_erased_rule,
                "seg_accept_smaller_input": {"kind": "counts", "default": []},
                "seg_excluded_statuses": {"kind": "texts"},
                "seg_missing_ids": {
                    "kind": "texts",
                    "default": "null na n/a nan none guest unknown anonymous walk-in".split(),
                },
                "seg_frequency": {"words": ["orders", "days"], "default": "orders"},
                "seg_as_of_date": {"kind": "date"},
                "seg_lookback_days": {"kind": "whole", "range": [1, 36500]},
                "seg_time_zone": {"kind": "zone", "default": "UTC"},
                "seg_score_by": text,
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
                "seg_forecast": {
                    "kind": "keys",
                    "keys": {"days": {"kind": "whole", "range": [7, 365], "default": 90}},
                    "words": [false],
                    "default": {},
                },
                "seg_export_path": text,
                "seg_demo_customers": {"kind": "whole", "range": [1, 20000000], "default": 5000},
                "seg_clusterings": seg_clusterings_rule,
                "seg_campaigns": seg_campaigns_rule,
            }
        )
    }}
{% endmacro %}

{% macro seg_source_keys() %}
    {% set texts = [
        "path",
        "model",
        "package",
        "source",
        "table",
        "encoding",
        "date_format",
        "sheet",
    ] %}
    {{
        return(
            dict(
                dict.fromkeys(texts, {"kind": "text"}),
                decimal_separator={"words": [".", ","]},
                parse_text={"kind": "flag"},
            )
        )
    }}
{% endmacro %}
