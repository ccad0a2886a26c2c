-- Each customer's value of seg_score_by: the customer table's, or that of their first purchase.
{{ seg_view() }}
{% set attribute = seg_score_attribute() %}
{{ config(enabled=attribute is not none) }}
{% set value = seg_as_text(attribute.slot if attribute else "null") %}

{% if attribute.origin == "customer" %}
    select customer_id, {{ value }} as own_group from {{ ref("int_seg__people") }}
{% else %}
    with
        purchases as (
            select
                customer_id,
                {{ value }} as own_group,
                rank() over (
                    partition by customer_id order by ordered_at, order_id nulls last
                ) as place
            from {{ ref("int_seg__order_rows") }}
            where exclusion is null and not is_refund
        )

    select customer_id, {{ seg_agreed("own_group", "text") }} as own_group
    from purchases
    where place = 1
    group by customer_id
{% endif %}
