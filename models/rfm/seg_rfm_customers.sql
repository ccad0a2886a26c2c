select {{ seg_rfm_columns() }} from {{ ref("int_seg__rfm_scores") }} where age = 0
