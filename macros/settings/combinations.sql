{# Rules that span several keys. Each runs on a dict whose own values are already checked. #}
{% macro seg_check_one_of(name, value, keys, is_required=true) %}
    {% set given = [] %}
    {% for key in keys if value[key] is not none %} {% do given.append(key) %} {% endfor %}
    {% if given | length > 1 or (is_required and not given) %}
        {% set how_many = "exactly" if is_required else "at most" %}
        {{ seg_refuse(name, "have " ~ how_many ~ " one of " ~ keys | join(", "), given) }}
    {% endif %}
{% endmacro %}

{% macro seg_check_olist(name, olist) %}
    {{ seg_check_one_of(name, olist, ["path", "schema"]) }}
{% endmacro %}

{% macro seg_check_orders(name, orders) %}
    {{ seg_check_one_of(name, orders, ["path", "model", "table"]) }}
    {% if var("seg_olist", none) is not none %}
        {{ seg_refuse(name, "be left out when seg_olist is set", var(name)) }}
    {% endif %}
{% endmacro %}

{% macro seg_check_cutoffs(name, cutoffs) %}
    {% for metric, bounds in cutoffs.items() if bounds is not none %}
        {% set wanted = seg_setting("seg_score_levels") - 1 %}
        {% if bounds | length != wanted %}
            {{
                seg_refuse(
                    name ~ "." ~ metric,
                    "have " ~ wanted ~ " bounds, one fewer than seg_score_levels",
                    bounds,
                )
            }}
        {% endif %}
    {% endfor %}
{% endmacro %}

{# Rules that span several settings. #}
{% macro seg_check_together(settings, known_names) %}
    {% for name in invocation_args_dict.get("vars") or {} if (name | string).startswith("seg_") and name not in known_names %}
        {{ seg_refuse("A seg_ name in --vars", "be one of " ~ known_names | join(", "), name) }}
    {% endfor %}
    {% if settings.seg_score_levels != 5 and not settings.seg_segment_map %}
        {{
            seg_refuse(
                "seg_score_levels",
                "be 5 unless seg_segment_map names a map to match",
                settings.seg_score_levels,
            )
        }}
    {% endif %}
{% endmacro %}
