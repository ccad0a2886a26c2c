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
        {% elif severity == "warning" %} {% do exceptions.warn("Segmentation: " ~ message) %}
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
