{# Hooks that stop a build. As hooks they run only when their model does, never under
`dbt compile`, and a failing one leaves the model's last table in place. #}
{% macro seg_guard_demo() %}
    {% if not execute or seg_order_source() != "demo" %} {{ return("") }} {% endif %}

    {% if project_name != "segmentation" and var("seg_demo_customers", none) is none %}
        {{
            exceptions.raise_compiler_error(
                "The segmentation package has no input. Add seg_orders to your vars, such as"
                ~ " seg_orders: {model: orders}, or set seg_demo_customers to try a made-up shop."
            )
        }}
    {% endif %}

    {# ref() would form a cycle: the table is from the last build, and is built after this one. #}
    {% set accepted = seg_built_relation("int_seg__accepted_input") %}
    {% if accepted and run_query("select 1 from " ~ accepted ~ " where not is_demo") | length %}
        {{
            exceptions.raise_compiler_error(
                "No input is set, and the demo would overwrite a database built from real input."
                ~ " Pass your --vars again, or build the demo elsewhere, with another SEG_DATABASE."
            )
        }}
    {% endif %}
    {{ log("No input is set: building the made-up demo shop.", info=true) }}
{% endmacro %}

{% macro seg_stop_on_problems(problems) %}
    {% if execute and not seg_is_empty_run() %}
        {% for row in run_query(
            "select message from " ~ problems ~ " order by priority, message limit 1"
        ) %}
            {{ exceptions.raise_compiler_error(row[0]) }}
        {% endfor %}
    {% endif %}
{% endmacro %}
