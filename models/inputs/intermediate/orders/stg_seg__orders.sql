-- The one shape that every input takes. Nothing after this knows where the orders came from.
{{
    config(
        pre_hook="{{ segmentation.seg_check_erasure(model.compiled_code, ref('int_seg__erased_ids')) }}"
    )
}}
{% set slots = seg_order_attributes() | map(attribute="slot") | list %}
{% set input = seg_open(seg_order_input()) %}
{% set holds_totals = seg_holds_totals(input) %}
{% do seg_review_picked_columns(input, holds_totals) %}

with
    typed as (
        {% if seg_order_source() in ["olist", "demo"] %}
            select * from {{ ref("int_seg__olist_orders") }}
        {% else %}select * from {{ seg_rows(input) }} as typed
        {% endif %}
    ),

    merges as (select * from {{ ref("int_seg__merged_ids") }}),

    erased as (select * from {{ ref("int_seg__erased_ids") }}),

    -- A mark stands for every erased person, so that an order's other lines can follow it.
    lines as (
        select
            typed.*,
            case
                when erased.customer_id is not null
                then '(erased)'
                else coalesce(merges.customer_id, typed.customer_id)
            end as person_id
        from typed
        left join merges on typed.customer_id = merges.merged_id
        left join erased on typed.customer_id = erased.customer_id
    )

select
    {{ seg_unless_missing("person_id") }} as customer_id,
    -- A word such as guest says that the buyer is unknown. An empty cell may continue an order.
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
    coalesce(
        amount,
        -- Some tills negate both the quantity and the price of a return.
        cast(
            quantity
            * case when quantity < 0 then abs(unit_price) else unit_price end as decimal(18, 4)
        )
    ) as amount,
    abs(refunded_amount) as refunded_amount,
    {{ seg_sortable("lower(" ~ seg_filled("status") ~ ")") }} as status,
    {{ seg_says_cancelled(seg_filled("cancelled_at")) }} as is_cancelled,
    upper({{ seg_filled("currency") }}) as currency,
    cast({{ "coalesce(order_count, 1)" if holds_totals else "null" }} as bigint) as order_count,
    {{ seg_sortable("product") }} as product,
    cast(quantity * unit_price as decimal(18, 4)) as line_price,
    {% for slot in slots %}
        case when person_id is distinct from '(erased)' then {{ slot }} end as {{ slot }},
    {% endfor %}
    file,
    case
        when file is not null and person_id is distinct from '(erased)' then row_hash
    end as row_hash
from lines
