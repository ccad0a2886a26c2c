{# Acts on findings: stops on the first `error`, and prints each `warning` and `note`. #}
{% macro seg_heed(findings) %}
    {% if not seg_is_building() or seg_is_empty_run() %} {{ return("") }} {% endif %}
    {% set query %}
        {% for relation in findings %}
            select severity, priority, message from {{ relation }} {{ "union all" if not loop.last }}
        {% endfor %}
        order by severity, priority, message
    {% endset %}
    {% for severity, priority, message in run_query(query) %}
        {% if severity == "error" %} {% do seg_stop(message) %}
        {% elif severity == "warning" %} {% do seg_warn(message) %}
        {% else %} {% do log("Segmentation: " ~ message, info=true) %}
        {% endif %}
    {% endfor %}
{% endmacro %}

{% macro seg_guard_demo() %}
    {% if not seg_is_building() or seg_order_source() != "demo" %} {{ return("") }} {% endif %}

    {% if project_name != "segmentation" and var("seg_demo_customers", none) is none %}
        {{
            seg_stop(
                "The segmentation package has no input. Add seg_orders to your vars, such as"
                ~ " seg_orders: {model: orders}, or set seg_demo_customers to try a made-up shop."
            )
        }}
    {% endif %}
    {% for last in seg_accepted_inputs() if last.owner == seg_owner() and last.input == "orders" and last.source != "demo" %}
        {{
            seg_stop(
                "No input is set, and the demo would overwrite a database built from real input."
                ~ " Pass your --vars again, or build the demo elsewhere, with another SEG_DATABASE."
            )
        }}
    {% endfor %}
    {{ log("No input is set: building the made-up demo shop.", info=true) }}
{% endmacro %}

{# Warns of what a whole build would quietly undo of the last one. #}
{% macro seg_compare_with_last_build(dates) %}
    {% set build = seg_built_relation("seg_build", defers=false) if seg_is_whole_build() %}
    {% set query %}
        select settings, as_of_date, (select max(as_of_date) from {{ dates }}) from {{ build }} where not is_demo
    {% endset %}
    {% for settings, last_date, today in (run_query(query) if build else []) %}
        {% set last = fromjson(settings) %}
        {% set has_own_dates = not last.seg_as_of_date and not seg_setting("seg_as_of_date") %}
        {# Cancelling the latest orders can take a healthy shop back a few days. #}
        {% if has_own_dates and last_date and today and (last_date - today).days > 7 %}
            {% do seg_warn(
                "The orders end on {}, and those of the last build ended on {}.".format(
                    today, last_date
                )
                ~ " Check that they are not cut off, or an old export."
            ) %}
        {% endif %}
        {% if last.seg_export_path and not seg_setting("seg_export_path") %}
            {% do seg_warn(
                "seg_export_path is no longer set, so the files in "
                ~ last.seg_export_path
                ~ " will miss later opt-outs and erasures. Check its spelling, or delete them."
            ) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
