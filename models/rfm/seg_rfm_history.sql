select {{ seg_rfm_columns() }} from {{ ref("int_seg__rfm_scores") }} where is_history
