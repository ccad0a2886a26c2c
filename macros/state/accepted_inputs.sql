{# The last accepted input of every owner, as dicts. #}
{% macro seg_accepted_inputs() %}
    {% set stored = seg_built_relation("int_seg__accepted_input", defers=false) %}
    {% set inputs = [] %}
    {% for row in (run_query("select * from " ~ stored) if stored else []) %}
        {% if "is_demo" in row.keys() %} {{ return([seg_input_of_0_1_1(row.is_demo)]) }} {% endif %}
        {% do seg_check_format(stored, row.format_version, 1) %}
        {% do inputs.append(dict(row.items())) %}
    {% endfor %}
    {{ return(inputs) }}
{% endmacro %}

{# Release 0.1.1 stored one flag. Its public tables say the rest. #}
{% macro seg_input_of_0_1_1(is_demo) %}
    {% set input = {
        "owner": seg_owner(),
        "input": "orders",
        "source": "demo" if is_demo else "orders",
        "row_count": 0,
    } %}
    {% set build = seg_built_relation("seg_build", defers=false) %}
    {% set query %}
        select settings, (select coalesce(sum(row_count), 0) from {{ seg_built_relation("seg_reconciliation", defers=false) }})
        from {{ build }}
    {% endset %}
    {% for settings, count in (run_query(query) if build and not is_demo else []) %}
        {% set orders = fromjson(settings).seg_orders or {} %}
        {% do input.update(source=seg_source_name(orders) or "orders", row_count=count | int) %}
    {% endfor %}
    {{ return(input) }}
{% endmacro %}

{# The same with today's inputs in place of this owner's last, unless one has shrunk or a
safeguard has gone missing. An input that is not set today keeps its last size. `measured` has the
relations to count in place of some inputs. #}
{% macro seg_accept_inputs(measured) %}
    {% set is_demo = seg_order_source() == "demo" %}
    {% set today = {"orders": {"source": "none", "row_count": 0}} %}
    {% for name, input in seg_inputs().items() %}
        {% set table = (
            measured[name]
            if name in measured and seg_is_building()
            else seg_input_table(input)
        ) %}
        {% set count = (
            run_query("select count(*) from " ~ table).rows[0][0] | int if table else 0
        ) %}
        {% set source = (
            "demo"
            if is_demo and input.setting == "seg_olist"
            else seg_source_name(input.source)
        ) %}
        {% do today.update({name: {"source": source, "row_count": count}}) %}
    {% endfor %}

    {% set stored = seg_accepted_inputs() %}
    {% if not seg_is_building() or seg_is_empty_run() %} {{ return(stored) }} {% endif %}
    {% set accepted, safeguards = [], seg_safeguards() %}
    {% for last in stored %}
        {% if last.owner != seg_owner() or last.input not in dict(today, **safeguards) %}
            {% do accepted.append(last) %}
        {% elif last.input in today %} {% do seg_check_size(last, today[last.input]) %}
        {% endif %}
    {% endfor %}
    {% for name, input in today.items() %}
        {% do accepted.append(dict(input, owner=seg_owner(), input=name)) %}
    {% endfor %}

    {% for name, state in safeguards.items() %}
        {% if state == "on" %}
            {% do accepted.append(
                {"owner": seg_owner(), "input": name, "source": "in use", "row_count": 0}
            ) %}
        {% elif state == "absent" %} {% do seg_check_never_used(name, stored) %}
        {% endif %}
    {% endfor %}
    {{ return(accepted) }}
{% endmacro %}

{# Stops if the last build used a safeguard that is absent today. #}
{% macro seg_check_never_used(name, stored) %}
    {% for last in stored if last.owner == seg_owner() and last.input == name %}
        {{
            seg_stop(
                "The last build used "
                ~ name
                ~ ", and this one lacks it. Check the spelling of each part of that name, or set"
                ~ " it to false to go without."
            )
        }}
    {% endfor %}
{% endmacro %}

{# Stops if an input has lost over a quarter of its rows, if the orders are gone altogether, or if
there are any fewer ids to erase. ClusteringInput.check() has the first rule too, for a
clustering's own source, which is read after the gate. #}
{% macro seg_check_size(last, today) %}
    {% set is_gone = today.source == "none" and last.row_count > 0 %}
    {% set has_shrunk = (
        today.source == last.source
        and last.row_count >= 100
        and 4 * today.row_count < 3 * last.row_count
    ) %}
    {% set forgets = last.input == "erased" and today.row_count < last.row_count %}
    {% set is_accepted = today.row_count in seg_setting("seg_accept_smaller_input") %}
    {% if (is_gone or has_shrunk or forgets) and last.source != "demo" and not is_accepted %}
        {% set problem = "The input {} had {:,} rows in the last build and has {:,} now" %}
        {% set advice = "Check that it is complete." %}
        {% if is_gone %}
            {% set advice = "Check that seg_orders or seg_olist is set and spelt right." %}
        {% elif forgets %}
            {% set problem = "{} and its merges gave {:,} ids to erase in the last build and give {:,} now" %}
            {% set advice = "Check that the list and same_as in seg_customer_table are complete." %}
        {% endif %}
        {{
            seg_stop(
                problem.format(last.source, last.row_count, today.row_count)
                ~ ", so nothing is replaced. "
                ~ advice
                ~ " If it is meant to be smaller, set seg_accept_smaller_input: "
                ~ today.row_count
            )
        }}
    {% endif %}
{% endmacro %}
