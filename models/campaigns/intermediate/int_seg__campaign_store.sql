-- Stored state: for each campaign a head row with its terms and window, and a row for each member.
-- A head without terms stands for a discarded campaign.
{% set campaigns = seg_setting("seg_campaigns") %}
{% set yardsticks = ref("int_seg__campaign_yardsticks") if campaigns %}
{% set head_columns = {"terms": "string", "start_date": "date", "days": "int"} %}
{% set member_columns = {
    "customer_id": "string",
    "arm": "string",
    "rank": "bigint",
    "segment": "string",
    "block": "bigint",
    "baseline": "double",
    "daily_purchase_rate": "double",
    "daily_revenue_variance": "double",
} %}
{% set settled = seg_settled(
    dict(
        {"campaign": "string", "drawn_on": "date"}, **dict(head_columns, **member_columns)
    ),
    "campaign",
) %}
{% set customers, dates = ref("seg_customers"), ref("int_seg__as_of_dates") %}
{% set plan = seg_campaign_plan(campaigns, settled, customers, dates) if campaigns and seg_is_building() and not seg_is_empty_run() %}

select *
from {{ settled }} as settled
where customer_id is not null or terms is not null or pending_after is not null

{% if plan %}
        {% set draws = plan | selectattr("action", "eq", "draw") | list %}
        {% set moved = plan | selectattr("action", "eq", "move") | map(attribute="name") | list %}
        {% set member_row %}
        {{ seg_pending_columns() }}, campaign, drawn_on, {{ seg_nulls(head_columns) }}, {{ member_columns | join(", ") }}
        {% endset %}

    union all
    select
        {{ seg_pending_columns() }},
        campaign,
        cast(drawn_on as date),
        {% for name, type in head_columns.items() %}
            cast({{ name }} as {{ seg_type(type) }}),
        {% endfor %}
        {{ seg_nulls(member_columns) }}
    from
        (values {{ seg_campaign_head_rows(plan) }}) as heads(
            campaign, drawn_on, {{ head_columns | join(", ") }}
        )

    {% if moved %}
        union all
        select {{ member_row }}
        from {{ settled }} as settled
        where
            owner = {{ seg_text(seg_owner()) }}
            and campaign in {{ seg_values_row(moved) }}
            and customer_id is not null
    {% endif %}

    {% if draws %}
        union all
        select {{ member_row }}
        from ({{ seg_draw(seg_campaign_audiences(draws, customers), yardsticks) }}) as drawn
    {% endif %}
{% endif %}
