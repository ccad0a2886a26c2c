{# The from and where clauses of an audience. The line break ends a comment in the user's SQL. #}
{% macro seg_from_audience(customers, condition) %}
    {{
        return(
            "from (select * from "
            ~ customers
            ~ " where can_contact) as seg_customers"
            ~ " where ("
            ~ condition
            ~ "\n)"
        )
    }}
{% endmacro %}

{# A query for the members of each draw. Campaigns with one audience share one scan. #}
{% macro seg_campaign_audiences(draws, customers) %}
    {% set audiences, rows = {}, [] %}
    {% for draw in draws %}
        {% set key = (draw.where, draw.rank_by, draw.rank_kind, draw.size) %}
        {% do rows.append(
            seg_values_row(
                [
                    draw.name,
                    audiences.setdefault(key, audiences | length),
                    seg_in_millionths(draw.control_share),
                    [10, seg_smallest_audience(draw.control_share)] | max,
                    local_md5(draw.name)[:12] | int(base=16) % 1000000,
                ]
            )
        ) %}
    {% endfor %}
    select *
    from
        (values {{ rows | join(", ") }}) as draws(
            campaign, audience, control_millionths, block_size, first_step
        )
    inner join
        (
            {% for condition, rank_by, kind, size in audiences %}
                (
                    select
                        {{ loop.index0 }} as audience,
                        {{ seg_sortable("customer_id") }} as customer_id,
                        as_of_date as drawn_on,
                        segment,
                        monetary,
                        {{ seg_as_double("expected_revenue") }} as expected_revenue,
                        {{ seg_spending_pace() }} as pace,
                        {{ seg_rank_keys(seg_identifier(rank_by), kind) }}
                        {{ seg_from_audience(customers, condition) }}
                    {% if size %} order by {{ seg_rank_order() }} limit {{ size }} {% endif %}
                ) {{ "union all" if not loop.last }}
            {% endfor %}
        ) as audiences using (audience)
{% endmacro %}

{% macro seg_in_millionths(share) %}
    {{ return([[(share * 1000000) | round | int, 1] | max, 999999] | min if share else 0) }}
{% endmacro %}

{# The fewest members who are sure to fill both arms. #}
{% macro seg_smallest_audience(control_share) %}
    {% set control = seg_in_millionths(control_share) %}
    {{
        return(
            (1000000 / [control, 1000000 - control] | min) | round(0, "ceil") | int
            if control
            else 1
        )
    }}
{% endmacro %}

{# A column of any kind as a number and a text to sort by. A number in a text column is a number. #}
{% macro seg_rank_keys(column, kind) %}
    {% set number = seg_as_double(column) %}
    {% if kind in ["number", "float", "short_float"] %}
        {{ seg_rounded("nullif(" ~ number ~ ", " ~ seg_as_double("'NaN'") ~ ")") }} as rank_number,
        {{ seg_sortable(seg_as_text("null")) }} as rank_text
    {% else %}
        {% set text = seg_as_text(column) %}
        case
            when {{ seg_matches_whole(text, "'-?[0-9]{1,30}([.][0-9]{1,30})?'") }}
            then {{ seg_as_double(text) }}
        end as rank_number,
        {{ seg_sortable(text) }} as rank_text
    {% endif %}
{% endmacro %}

{# Without a forecast every expected revenue is null, so the default ranking falls to monetary. #}
{% macro seg_rank_order() %}
    rank_number desc nulls last, rank_text desc nulls last, monetary desc nulls last, customer_id
{% endmacro %}

{# To six decimals, in steps that are exact on every engine, so that no order rests on float noise. #}
{% macro seg_rounded(number) %}
    {{ seg_as_double("floor(" ~ number ~ " * 1000000 + 0.5)") }} / 1000000
{% endmacro %}

{# Spend for each day as a customer. The 30 days keep a newcomer's from being huge. #}
{% macro seg_spending_pace() %}
    {{ seg_as_double("greatest(coalesce(monetary, 0), 0)") }}
    / (30 + coalesce({{ seg_days_between("first_order_date", "as_of_date") }}, 0))
{% endmacro %}

{# The attributes in seg_campaign_recipients. One that is named like a column there gets a prefix. #}
{% macro seg_recipient_attributes() %}
    {% set attributes = [] %}
    {% for attribute in seg_attributes() %}
        {% set is_taken = attribute.name | lower in ["campaign", "rank"] %}
        {% set column = (
            seg_identifier("customer_" ~ attribute.name) if is_taken else attribute.column
        ) %}
        {% do attributes.append(dict(attribute, column=column, source_column=attribute.column)) %}
    {% endfor %}
    {{ return(attributes) }}
{% endmacro %}
