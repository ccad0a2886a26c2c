-- depends_on: {{ ref("int_seg__accepted_input") }}
select disposition, status, row_count, amount, refunded_amount
from {{ ref("int_seg__reconciliation") }}
order by disposition, status
