-- Codes that the segment map leaves out, and patterns that get no code.
{{ seg_view() }}

with
    unmatched as (
        select rfm_score, row_number() over (order by code) as place
        from {{ ref("int_seg__segment_codes") }}
        where segment is null
    ),

    idle as (
        select priority, pattern, segment
        from {{ ref("int_seg__segment_map") }}
        except
        select priority, pattern, segment
        from {{ ref("int_seg__segment_codes") }}
    )

select
    'error' as severity,
    10 as priority,
    'The segment map gives no segment to '
    || {{ seg_list_texts("case when place <= 20 then rfm_score end") }}
    || case when count(*) > 20 then ' and ' || (count(*) - 20) || ' more codes' else '' end
    || '. Add a pattern that matches the whole code, or a last row with the pattern .*' as message
from unmatched
having count(*) > 0

union all

select
    'warning',
    10,
    count(*)
    || ' of the patterns in the segment map match no code, or only codes that an earlier one takes: '
    || {{ seg_list_texts("concat_ws(' for ', pattern, segment)") }}
    || '. Their segments may be missing from seg_rfm_segments.'
from idle
having count(*) > 0
