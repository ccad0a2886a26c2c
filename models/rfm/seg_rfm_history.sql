select {{ seg_rfm_columns() }}
from {{ ref("int_seg__rfm_scores") }}
where age is not null and (select bool_or(is_history) from {{ ref("int_seg__as_of_dates") }})
