{{ seg_view() }}
{% set input = seg_open(seg_customer_input()) %}
{% set yes = ["true", "t", "yes", "y", "1", "1.0", "subscribed"] %}
{% set no = ["false", "f", "no", "n", "0", "0.0", "unsubscribed", "not_subscribed", "pending"] %}

select
    {{ seg_unless_missing("customer_id") }} as customer_id,
    -- Many systems give a record that stands alone its own id here, or 0 or -1.
    case
        when same_as not in ('0', '-1')
        then nullif({{ seg_unless_missing("same_as") }}, customer_id)
    end as same_as,
    {{ seg_is_among("can_contact", yes) }} as can_contact,
    case
        when not {{ seg_is_among("can_contact", yes + no) }} then {{ seg_filled("can_contact") }}
    end as unclear_consent
    {% for attribute in seg_customer_attributes() %}, {{ attribute.slot }} {% endfor %}
from {{ seg_rows(input) }} as typed
