-- What to publish, in order. dbt skips this model when a public table or its tests fail.
-- depends_on: {{ ref("int_seg__settings") }}
{% set tables = seg_public_tables() + ["seg_build"] %}

select
    *,
    {{ seg_text(seg_setting("seg_export_path")) }} as folder,
    {{ seg_is_whole_build() }} as is_whole_build
from
    (
        values
            {% for table in tables %}
                (
                    {{ loop.index }}, '{{ table }}', {{ seg_text(ref(table).render()) }}
                ) {{ "," if not loop.last }}
            {% endfor %}
    ) as tables(place, table_name, relation_name)
