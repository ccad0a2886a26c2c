{# The rule for seg_campaigns. #}
{% macro seg_campaigns_rule() %}
    {% set flag = {"kind": "flag", "default": false} %}
    {% set keys = {
        "where": {"kind": "text", "default": "true"},
        "rank_by": {"kind": "text", "default": "expected_revenue"},
        "size": {"kind": "whole", "range": [1, 1000000000]},
        "control_share": {"kind": "positive", "words": [0], "default": 0.1},
        "start_date": {"kind": "date"},
        "days": {"kind": "whole", "range": [1, 3650], "default": 30},
        "redraw": flag,
        "discard": flag,
    } %}
    {{
        return(
            {
                "kind": "entries",
                "each": {"kind": "keys", "keys": keys},
                "default": {},
                "also": seg_check_campaigns,
            }
        )
    }}
{% endmacro %}

{% macro seg_check_campaigns(setting, campaigns) %}
    {% set kept = campaigns.values() | rejectattr("discard") | list %}
    {% if kept | length > 500 %}
        {{ seg_refuse(setting, "have at most 500 campaigns", kept | length) }}
    {% endif %}

    {# Windows keeps the names of its devices, whatever follows the dot. #}
    {% set file_name = "(?i)(?!(con|prn|aux|nul|com\\d|lpt\\d)(\\.|$))\\w([\\w .-]{0,58}\\w)?" %}
    {% for name, campaign in campaigns.items() %}
        {% if not modules.re.fullmatch(file_name, name) %}
            {{
                seg_refuse(
                    "A name in " ~ setting,
                    "be safe as a file name: up to 60 letters, digits and _, with spaces, dots or"
                    ~ " hyphens only between them, and no device such as con",
                    name,
                )
            }}
        {% elif campaign.control_share >= 1 %}
            {{
                seg_refuse(
                    setting ~ "." ~ name ~ ".control_share",
                    "be under 1, such as 0.1 for a tenth",
                    campaign.control_share,
                )
            }}
        {% endif %}
    {% endfor %}
{% endmacro %}
