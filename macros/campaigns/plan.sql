{# What this build does to each campaign that it changes: `draw`, `move` (its window) or `discard`.
It stops on a campaign that cannot be drawn or was edited. Only a whole build changes any. #}
{% macro seg_campaign_plan(campaigns, settled, customers, dates) %}
    {% set heads = seg_campaign_heads(settled, campaigns) %}
    {% set today = run_query("select max(as_of_date) from " ~ dates).rows[0][0] %}
    {% set plan = [] %}
    {% for name, campaign in campaigns.items() %}
        {% set setting, head = "seg_campaigns." ~ name, heads.get(name) %}
        {% set terms = seg_campaign_terms(campaign) %}
        {% set step = dict(campaign, name=name, terms=tojson(terms)) %}
        {% if campaign.discard %}
            {% do plan.extend([dict(step, action="discard")] if head else []) %}
        {% elif head and (fromjson(head.terms) == terms or not campaign.redraw) %}
            {% do seg_check_unedited(setting, head, terms) %}
            {% do seg_check_start(setting, campaign.start_date, head.drawn_on) %}
            {% set start_date = head.start_date and head.start_date | string %}
            {% if (start_date, head.days) != (campaign.start_date, campaign.days) %}
                {% do plan.append(dict(step, action="move", drawn_on=head.drawn_on)) %}
            {% endif %}
            {% if campaign.redraw %}
                {% do log(
                    "Segmentation: "
                    ~ setting
                    ~ " keeps its members, since its terms are as drawn."
                    ~ " Take out redraw: true, so that no later edit replaces them.",
                    info=true,
                ) %}
            {% endif %}
        {% else %}
            {% do seg_check_start(setting, campaign.start_date, today) %}
            {% do plan.append(dict(step, action="draw", drawn_on=today)) %}
        {% endif %}
    {% endfor %}
    {% do seg_plan_draws(plan | selectattr("action", "eq", "draw") | list, customers, today) %}

    {% if plan and not seg_is_whole_build() %}
        {% do log(
            "Segmentation: changes to seg_campaigns wait for a run that builds every public table.",
            info=true,
        ) %}
        {{ return([]) }}
    {% endif %}
    {{ return(plan) }}
{% endmacro %}

{# Checks each draw, and adds what seg_campaign_audiences() needs to find its members. #}
{% macro seg_plan_draws(draws, customers, today) %}
    {% set columns, counts = seg_column_kinds(customers), {} %}
    {% do seg_check_current("seg_campaigns." ~ draws[0].name, today) if draws and today %}
    {% for draw in draws %}
        {% set setting = "seg_campaigns." ~ draw.name %}
        {% do seg_check_drawn_alone(setting, draw, draws) %}
        {% do draw.update(seg_campaign_ranking(setting, draw.rank_by, columns)) %}
        {% for condition in ["true", draw.where] if condition not in counts %}
            {% set count = seg_count_audience(setting, condition, customers, columns) %}
            {% do counts.update({condition: count if today else 0}) %}
        {% endfor %}
        {% set match_count = counts[draw.where] %}
        {% set member_count = [match_count, draw.size or match_count] | min %}
        {% do seg_check_audience(setting, draw, member_count) %}
        {# Only other members, and those who do not match, can stand before a member. #}
        {% set last_standing = member_count + counts["true"] - match_count %}
        {% do draw.update(member_count=member_count, last_standing=last_standing) %}
    {% endfor %}
{% endmacro %}

{# This owner's stored campaigns, by name. #}
{% macro seg_campaign_heads(settled, campaigns) %}
    {% set query %}
        select campaign, terms, drawn_on, start_date, days
        from {{ settled }} as settled
        where owner = {{ seg_text(seg_owner()) }} and customer_id is null and terms is not null
    {% endset %}
    {% set heads, file_names = {}, {} %}
    {% for row in run_query(query) %} {% do heads.update({row.campaign: row}) %} {% endfor %}
    {% for name in heads | list + campaigns | list if not campaigns.get(name, {}).get("discard") %}
        {% if file_names.setdefault(name | lower, name) != name %}
            {{
                seg_refuse(
                    "A name in seg_campaigns",
                    "differ from " ~ file_names[name | lower] ~ " by more than its capitals",
                    name,
                )
            }}
        {% endif %}
    {% endfor %}
    {{ return(heads) }}
{% endmacro %}

{# What a draw depends on. The condition is hashed, since it may name someone who is later erased. #}
{% macro seg_campaign_terms(campaign) %}
    {{
        return(
            {
                "where": local_md5(campaign.where | trim),
                "rank_by": campaign.rank_by | lower,
                "size": campaign.size,
                "control_share": campaign.control_share,
            }
        )
    }}
{% endmacro %}

{% macro seg_campaign_head_rows(plan) %}
    {% for step in plan %}
        {% set is_kept = step.action != "discard" %}
        {{
            seg_values_row(
                [step.name, step.drawn_on | string, step.terms, step.start_date, step.days]
                if is_kept
                else [step.name, none, none, none, none]
            )
        }} {{ "," if not loop.last }}
    {% endfor %}
{% endmacro %}

{# Null columns, given as {name: type}. #}
{% macro seg_nulls(columns) %}
    {% for type in columns.values() %}
        cast(null as {{ seg_type(type) }}) {{ "," if not loop.last }}
    {% endfor %}
{% endmacro %}
