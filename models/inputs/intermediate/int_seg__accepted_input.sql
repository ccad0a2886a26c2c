-- Every public table depends on this one, so bad orders or a bad map replace none of them.
-- Its row survives `--empty`, and tells a later demo build whether it would overwrite real data.
-- depends_on: {{ ref("int_seg__order_problems") }}
-- depends_on: {{ ref("int_seg__segment_map_problems") }}
select order_source = 'demo' as is_demo from {{ ref("int_seg__settings").render() }}
