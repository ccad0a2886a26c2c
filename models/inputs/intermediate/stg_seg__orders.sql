-- The one shape that every input takes. Nothing after this knows where the orders came from.
{% set is_olist = seg_order_source() in ["olist", "demo"] %}
{% set missing_ids = seg_setting("seg_missing_ids") %}

select
    case
        when not {{ seg_is_among("customer_id", missing_ids) }} then customer_id
    end as customer_id,
    case when not {{ seg_is_among("order_id", missing_ids) }} then order_id end as order_id,
    ordered_at,
    amount,
    lower(status) as status,
    -- The Olist join gives one row for each order, and need not run again to show it.
    {{ not is_olist }} as can_share_order_id
    {% for attribute in seg_attributes() %}
        , {{ attribute.name if is_olist else attribute.slot }} as {{ attribute.slot }}
    {% endfor %}
from {{ ref("stg_seg__joined_olist" if is_olist else "raw_seg__orders") }}
