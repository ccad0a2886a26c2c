{# The from and where clauses of an audience. The line break ends a comment in the user's SQL. #}
{% macro seg_from_audience(customers, condition) %}
    {% set reachable = "(select * from " ~ customers ~ " where can_contact) as seg_customers" %}
    {{ return("from " ~ reachable ~ " where (" ~ condition ~ "\n)") }}
{% endmacro %}

{# A query for the members of each draw, with their rank. Customers are sorted once for each column
to rank by, and an audience is then a set of places in that order. A sort with a limit for each
campaign would hold all of them in memory at once. #}
{% macro seg_campaign_audiences(draws, customers) %}
    {% set rankings, audiences, rows = {}, {}, [] %}
    {% for draw in draws %}
        {% set ranking = rankings.setdefault((draw.rank_by, draw.rank_kind), rankings | length) %}
        {% set key = (ranking, draw.where, draw.last_standing) %}
        {% set audience = audiences.setdefault(key, audiences | length) %}
        {% set control = seg_in_millionths(draw.control_share) %}
        {% set block_size = [10, seg_smallest_audience(draw.control_share)] | max %}
        {% set first_step = local_md5(draw.name)[:12] | int(base=16) % 1000000 %}
        {% set row = [draw.name, audience, draw.member_count, control, block_size, first_step] %}
        {% do rows.append(seg_values_row(row)) %}
    {% endfor %}
    with
        {% for rank_by, kind in rankings %}
            ranking_{{ loop.index0 }} as (
                select
                    *,
                    row_number() over (
                        order by
                            {{ seg_rank_order(seg_identifier(rank_by), kind) }},
                            monetary desc nulls last,
                            {{ seg_sortable("customer_id") }}
                    ) as seg_standing
                from {{ customers }}
                where can_contact
            ),
        {% endfor %}

        matches as (
            {% for ranking, condition, last_standing in audiences %}
                select
                    {{ loop.index0 }} as audience,
                    {{ ranking }} as ranking,
                    seg_standing
                    {{ seg_from_audience("ranking_" ~ ranking, condition) }}
                    and seg_standing <= {{ last_standing }} {{ "union all" if not loop.last }}
            {% endfor %}
        ),

        ranked as (
            select *, row_number() over (partition by audience order by seg_standing) as rank
            from matches
        ),

        draws as (
            select *
            from
                (values {{ rows | join(", ") }}) as draws(
                    campaign, audience, member_count, control_millionths, block_size, first_step
                )
        ),

        details as (
            {% for _ in rankings %}
                select
                    {{ loop.index0 }} as ranking,
                    seg_standing,
                    {{ seg_sortable("customer_id") }} as customer_id,
                    as_of_date as drawn_on,
                    segment,
                    monetary,
                    {{ seg_as_double("expected_revenue") }} as expected_revenue,
                    {{ seg_spending_pace() }} as pace
                from ranking_{{ loop.index0 }} {{ "union all" if not loop.last }}
            {% endfor %}
        )

    select *
    from ranked
    inner join draws using (audience)
    inner join details using (ranking, seg_standing)
    where rank <= member_count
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

{# In an order by: a column of any kind, highest first. A number in a text column is a number.
Without a forecast every expected revenue is null, so the default ranking falls to the next key. #}
{% macro seg_rank_order(column, kind) %}
    {% set number, text = seg_as_double(column), seg_as_text(column) %}
    {% if kind in ["number", "float", "short_float"] %}
        {{ seg_rounded("nullif(" ~ number ~ ", " ~ seg_as_double("'NaN'") ~ ")") }} desc nulls last
    {% else %}
        case
            when {{ seg_matches_whole(text, "'-?[0-9]{1,30}([.][0-9]{1,30})?'") }}
            then {{ seg_as_double(text) }}
        end desc nulls last,
        {{ seg_sortable(text) }} desc nulls last
    {% endif %}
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
