{% set note %}
    (
        select
            'note' as severity,
            1 as priority,
            'the change feed is left as it is, since it has already reached '
            || {{ seg_as_text("max(changed_on)") }} as message
        from {{ ref("int_seg__segment_log") }}
        where owner = {{ seg_text(seg_owner()) }} and customer_id is null
        having bool_or(build_id is null) and {{ seg_is_whole_build() }}
    ) as findings
{% endset %}
{% do seg_heed([note]) %}

with log_rows as ({{ seg_current(ref("int_seg__segment_log"), "changed_on") }})

select customer_id, changed_on, from_segment, to_segment, reason
from log_rows
where reason is not null
