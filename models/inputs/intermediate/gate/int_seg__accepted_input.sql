-- The gate. Every public table depends on it, so bad settings, input or map replace none of them.
-- It stores the size of what it accepted, for the next build to compare with.
{% if seg_python_settings() %}
-- depends_on: {{ ref("int_seg__settings") }}
{% endif %}
{% set subjects = ["order", "refund", "people", "overlap", "meaning", "ledger", "map"] %}
{% do subjects.append("olist") if seg_order_source() in ["olist", "demo"] %}
{% set findings = [] %}
{% for subject in subjects %}
    {% do findings.append(ref("int_seg__" ~ subject ~ "_findings")) %}
{% endfor %}
{% do seg_check_staging() %}
{# The orders' source may have changed since they were staged, and an erasure covers merged ids. #}
{% set accepted = seg_accept_inputs(
    {"orders": ref("stg_seg__orders"), "erased": ref("int_seg__erased_ids")}
) %}
{% do seg_heed(findings) %}
{% do seg_compare_with_last_build(ref("int_seg__as_of_dates")) %}

select
    1 as format_version,
    {{ seg_as_text("owner") }} as owner,
    {{ seg_as_text("input") }} as input,
    {{ seg_as_text("source") }} as source,
    cast(row_count as bigint) as row_count
from
    (
        values
            (null, null, null, 0)
            {% for each in accepted %}
                , {{ seg_values_row([each.owner, each.input, each.source, each.row_count]) }}
            {% endfor %}
    ) as accepted(owner, input, source, row_count)
where owner is not null
