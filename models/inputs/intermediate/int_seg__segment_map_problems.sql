{{ config(post_hook="{{ segmentation.seg_stop_on_problems(this) }}") }}

with
    unmatched as (
        select rfm_score, row_number() over (order by code) as place
        from {{ ref("int_seg__segment_codes") }}
        where segment is null
    )

select
    1 as priority,
    'The segment map gives no segment to '
    || {{ seg_list_texts("case when place <= 20 then rfm_score end") }}
    || case when count(*) > 20 then ' and ' || (count(*) - 20) || ' more codes' else '' end
    || '. Add a pattern that matches the whole code, or a last row with the pattern .*' as message
from unmatched
having count(*) > 0
