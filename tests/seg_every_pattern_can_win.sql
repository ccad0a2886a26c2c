-- Warns of a pattern that matches no code, or only codes that an earlier pattern takes.
{{ config(severity="warn") }}

select priority, pattern, segment
from {{ ref("int_seg__segment_map") }}
except
select priority, pattern, segment
from {{ ref("int_seg__segment_codes") }}
