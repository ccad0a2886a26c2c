-- depends_on: {{ ref("int_seg__accepted_input") }}
select {{ seg_rfm_columns() }} from {{ ref("int_seg__rfm_scores") }} where age is not null
