-- The map in effect. A host's own may leave out the two columns of advice.
{% set name = seg_setting("seg_segment_map") or "seg_default_segment_map" %}
{% set is_bundled = name in ["seg_default_segment_map", "seg_one_time_segment_map"] %}
{% set map = ref("segmentation" if is_bundled else project_name, name) %}
{% set columns = seg_segment_map_columns(map) %}

select
    {{ seg_as_double("priority") }} as priority,
    trim(cast(pattern as {{ seg_type("string") }})) as pattern,
    nullif(trim(cast(segment as {{ seg_type("string") }})), '') as segment,
    cast(
        {{ "meaning" if "meaning" in columns else "null" }} as {{ seg_type("string") }}
    ) as meaning,
    cast(
        {{ "suggested_action" if "suggested_action" in columns else "null" }}
        as {{ seg_type("string") }}
    ) as suggested_action
from {{ map }}
