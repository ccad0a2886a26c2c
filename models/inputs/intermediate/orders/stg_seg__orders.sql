-- The one shape that every input takes. Nothing after this knows where the orders came from.
{% set source = seg_order_source() %}
{% set slots = seg_attributes() | map(attribute="slot") | list %}
{% set input = seg_open(seg_order_input()) if source == "orders" else none %}
{% set holds_totals = input and seg_holds_totals(input) %}
{% if input %} {% do seg_review_picked_columns(input, holds_totals) %} {% endif %}

with
    lines as (
        {% if input %}select * from {{ seg_rows(input) }} as typed
        {% elif source == "none" %}select * from {{ seg_rows(seg_no_orders()) }} as typed
        {% else %}select * from {{ ref("int_seg__olist_orders") }}
        {% endif %}
    )

select
    {{ seg_unless_missing("customer_id") }} as customer_id,
    -- A word such as guest says that the buyer is unknown. An empty cell may only continue an
    -- order.
    {{
        seg_is_among(
            "customer_id",
            seg_setting("seg_missing_ids")
            | reject("in", ["null", "na", "n/a", "nan", "none"])
            | list,
        )
    }} as is_guest,
    {{ seg_unless_missing("order_id") }} as order_id,
    order_date as ordered_at,
    cast(
        coalesce(
            amount,
            -- Some tills negate both the quantity and the price of a return.
            quantity * case when quantity < 0 then abs(unit_price) else unit_price end
        ) as decimal(18, 4)
    ) as amount,
    abs(refunded_amount) as refunded_amount,
    {{ seg_sortable("lower(" ~ seg_filled("status") ~ ")") }} as status,
    -- Databases also write "no date" as zeros, and a flag may stand in for the date.
    coalesce(
        not {{
            seg_matches_whole(
                "lower(" ~ seg_filled("cancelled_at") ~ ")", "'[-0:. ]+|false|no|none|nat|.?n'"
            )
        }},
        false
    ) as is_cancelled,
    upper({{ seg_filled("currency") }}) as currency,
    cast({{ "coalesce(order_count, 1)" if holds_totals else "null" }} as bigint) as order_count,
    {% for slot in slots %} {{ slot }}, {% endfor %}
    file,
    case when file is not null then row_hash end as row_hash
from lines
