{{ config(materialized="view") }}

{% for algorithm in seg_algorithms() %}
    select * from {{ ref("int_seg__" ~ algorithm ~ "_stats") }} {{ "union all" if not loop.last }}
{% endfor %}
