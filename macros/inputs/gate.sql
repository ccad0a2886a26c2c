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

{# The last accepted input of every owner, as dicts. Before format 1, the table held one flag. #}
{% macro seg_accepted_inputs() %}
    {% set stored = seg_built_relation("int_seg__accepted_input", defers=false) %}
    {% set inputs = [] %}
    {% for row in (run_query("select * from " ~ stored) if stored else []) %}
        {% if "is_demo" in row.keys() %}
            {% do inputs.append(
                {
                    "owner": seg_owner(),
                    "input": "orders",
                    "source": "demo" if row.is_demo else "unknown",
                    "row_count": 0,
                }
            ) %}
        {% else %}
            {% do seg_check_format(stored, row.format_version, 1) %}
            {% do inputs.append(dict(row.items())) %}
        {% endif %}
    {% endfor %}
    {{ return(inputs) }}
{% endmacro %}

{# The same with today's inputs in place of this owner's last, unless one has shrunk or a
safeguard has gone missing. #}
{% macro seg_accept_inputs() %}
    {% set is_demo = seg_order_source() == "demo" %}
    {% set today = {"orders": {"source": "none", "row_count": 0}} %}
    {% for name, input in seg_inputs().items() %}
        {% set table = seg_input_table(input) %}
        {% set count = (
            run_query("select count(*) from " ~ table).rows[0][0] | int if table else 0
        ) %}
        {% set source = (
            "demo"
            if is_demo and input.setting == "seg_olist"
            else seg_has_source(input.source)
        ) %}
        {% do today.update({name: {"source": source, "row_count": count}}) %}
    {% endfor %}

    {% set stored = seg_accepted_inputs() %}
    {% if not seg_is_building() or seg_is_empty_run() %} {{ return(stored) }} {% endif %}
    {% set accepted = stored | rejectattr("owner", "eq", seg_owner()) | list %}
    {% for name, input in today.items() %}
        {% for last in stored if last.owner == seg_owner() and last.input == name %}
            {% do seg_check_size(last, input) %}
        {% endfor %}
        {% do accepted.append(dict(input, owner=seg_owner(), input=name)) %}
    {% endfor %}

    {% set used = stored | selectattr("owner", "eq", seg_owner()) | map(attribute="input") | list %}
    {% for name, state in seg_safeguards().items() %}
        {% if state == "on" %}
            {% do accepted.append(
                {"owner": seg_owner(), "input": name, "source": "in use", "row_count": 0}
            ) %}
        {% elif state == "absent" and name in used %}
            {{
                seg_stop(
                    "The last build used "
                    ~ name
                    ~ ", and this one lacks it. Check its spelling, or set it to false to go without."
                )
            }}
        {% endif %}
    {% endfor %}
    {{ return(accepted) }}
{% endmacro %}

{# Stops if an input has lost over a quarter of its rows, or if the orders are gone altogether. #}
{% macro seg_check_size(last, today) %}
    {% set is_gone = today.source == "none" and last.row_count > 0 %}
    {% set has_shrunk = (
        today.source == last.source
        and last.row_count >= 100
        and 4 * today.row_count < 3 * last.row_count
    ) %}
    {% if (
        is_gone or has_shrunk
    ) and last.source != "demo" and today.row_count not in seg_setting(
        "seg_accept_smaller_input"
    ) %}
        {{
            seg_stop(
                "The input {} had {:,} rows in the last build and has {:,} now, so nothing is replaced. ".format(
                    last.source, last.row_count, today.row_count
                )
                ~ (
                    "Check that seg_orders or seg_olist is set and spelt right."
                    if is_gone
                    else "Check that it is complete."
                )
                ~ " If it is meant to be smaller, set seg_accept_smaller_input: "
                ~ today.row_count
            )
        }}
    {% endif %}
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
