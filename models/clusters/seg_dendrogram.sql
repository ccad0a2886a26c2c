{% set fields = {
    "merge_id": "int",
    "height": "double",
    "size": "bigint",
    "left_id": "int",
    "right_id": "int",
    "left_size": "bigint",
    "right_size": "bigint",
    "left_cluster_id": "int",
    "right_cluster_id": "int",
} %}

with merges as ({{ seg_findings("merges", fields, is_shared=false) }})

select clustering {% for field in fields %}, item.{{ field }} {% endfor %}
from merges
order by clustering, item.merge_id
