{# Rules that span several keys. Each runs on a dict whose own values are already checked. #}
{% macro seg_check_one_of(name, value, keys, is_required=true) %}
    {% set given = [] %}
    {% for key in keys if value[key] is not none %} {% do given.append(key) %} {% endfor %}
    {% if given | length > 1 or (is_required and not given) %}
        {% set how_many = "exactly" if is_required else "at most" %}
        {{ seg_refuse(name, "have " ~ how_many ~ " one of " ~ keys | join(", "), given) }}
    {% endif %}
{% endmacro %}

{% macro seg_check_source(name, value, is_required=true) %}
    {{ seg_check_one_of(name, value, ["path", "model", "source", "table"], is_required) }}
    {% if value.package and not value.model %}
        {{ seg_refuse(name ~ ".package", "stand beside model", value.package) }}
    {% elif value.source and "." not in value.source %}
        {{
            seg_refuse(
                name ~ ".source", "be a source and its table, such as shop.orders", value.source
            )
        }}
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
{% macro seg_check_together(settings) %}
    {% for name in invocation_args_dict.get("vars") or {} if (name | string).startswith("seg_") and name not in settings %}
        {{ seg_refuse("A seg_ name in --vars", "be one of " ~ settings | join(", "), name) }}
    {% endfor %}
    {% set has_bundled_map = settings.seg_segment_map in [none, "seg_one_time_segment_map"] %}
    {% if settings.seg_score_levels != 5 and has_bundled_map %}
        {{
            seg_refuse(
                "seg_score_levels",
                "be 5 unless seg_segment_map names a map to match",
                settings.seg_score_levels,
            )
        }}
    {% endif %}
    {% if target.type == "spark" %}
        {{
            seg_stop(
                "dbt-spark drops a table before it rebuilds it, which would lose the stored fits,"
                ~ " campaigns and change feed. Install dbt_packages/segmentation[spark] with pip, and"
                ~ " set type: seg_spark in your profile."
            )
        }}
    {% elif not seg_runs_python() and seg_python_settings() %}
        {{
            seg_stop(
                "Postgres runs no Python models, which "
                ~ " and ".join(seg_python_settings())
                ~ " would need. Give the orders as a model, source or table, as in"
                ~ " seg_orders: {model: orders}, and build files, clusters, forecasts and exports on DuckDB."
            )
        }}
    {% endif %}
{% endmacro %}
