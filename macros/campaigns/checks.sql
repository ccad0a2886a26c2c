{# The reasons to refuse a campaign. `setting` is its name in the message. #}
{% macro seg_check_unedited(setting, head, terms) %}
    {% for key, drawn in fromjson(head.terms).items() if drawn != terms[key] %}
        {{
            seg_stop(
                "{}.{} has changed{} since the members were drawn on {}, and their list may have been sent.".format(
                    setting,
                    key,
                    "" if key == "where" else " from " ~ tojson(drawn),
                    head.drawn_on,
                )
                ~ " Put it back, give the new campaign a name of its own, or set redraw: true to"
                ~ " replace the members."
            )
        }}
    {% endfor %}
{% endmacro %}

{% macro seg_check_start(setting, start_date, drawn_on) %}
    {% if start_date and start_date <= drawn_on | string %}
        {{
            seg_refuse(
                setting ~ ".start_date",
                "be after " ~ drawn_on ~ ", since the draw sees the orders up to that day",
                start_date,
            )
        }}
    {% endif %}
{% endmacro %}

{# A draw lasts, so it must not rest on an export that was cut off. #}
{% macro seg_check_current(setting, today) %}
    {% set log = seg_built_relation("int_seg__segment_log") if not seg_setting("seg_as_of_date") %}
    {% set query %}
        select max(changed_on) from {{ log }} where owner = {{ seg_text(seg_owner()) }} and customer_id is null
    {% endset %}
    {% set latest = run_query(query).rows[0][0] if log %}
    {% if latest and today < latest %}
        {{
            seg_stop(
                "{} is not drawn, since the orders end on {} and an earlier build reached {}.".format(
                    setting, today, latest
                )
                ~ " Check that they are complete. If they are, set seg_as_of_date."
            )
        }}
    {% endif %}
{% endmacro %}

{# The campaign tables are built after the draw, so a condition on them cannot see its neighbours. #}
{% macro seg_check_drawn_alone(setting, draw, draws) %}
    {% if "seg_campaign_" in draw.where | lower and draws | length > 1 %}
        {% set other = draws | map(attribute="name") | reject("eq", draw.name) | first %}
        {{
            seg_stop(
                "{}.where reads a campaign table, which does not hold {} yet.".format(
                    setting, other
                )
                ~ " Build once without this campaign, and then add it."
            )
        }}
    {% endif %}
{% endmacro %}

{# The column to rank by, as seg_customers spells it, and its kind. #}
{% macro seg_campaign_ranking(setting, rank_by, columns) %}
    {% for name, kind in columns.items() if name | lower == rank_by | lower %}
        {{ return({"rank_by": name, "rank_kind": kind}) }}
    {% endfor %}
    {{
        seg_refuse(
            setting ~ ".rank_by",
            "be a column of seg_customers (" ~ columns | join(", ") ~ ")",
            rank_by,
        )
    }}
{% endmacro %}

{# Each condition runs alone first, so that a failure can name its campaign. #}
{% macro seg_count_audience(setting, condition, customers, columns) %}
    {% set message = (
        "{}.where does not run as a SQL condition on seg_customers: {}\n"
        ~ "Text goes in single quotes, a subquery's table needs its schema, and the columns are {}."
        ~ " The database's own message is in logs/dbt.log."
    ).format(setting, condition, ", ".join(columns)) %}
    {% set query = "select count(*) " ~ seg_from_audience(customers, condition) %}
    {{ return(try_or_compiler_error(message, run_query, query).rows[0][0] | int) }}
{% endmacro %}

{% macro seg_check_audience(setting, campaign, count) %}
    {% set needed = seg_smallest_audience(campaign.control_share) %}
    {% if count == 0 %}
        {{
            seg_stop(
                setting
                ~ " has an empty audience: nobody who can be contacted matches "
                ~ campaign.where
            )
        }}
    {% elif count < needed %}
        {{
            seg_stop(
                "{} is too small for a control group: it has {:,} members, and a control_share of {} needs {:,}.".format(
                    setting, count, campaign.control_share, needed
                )
                ~ " Widen it, or set control_share: 0 for a plain list."
            )
        }}
    {% endif %}
{% endmacro %}
