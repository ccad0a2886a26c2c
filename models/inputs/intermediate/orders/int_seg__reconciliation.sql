select
    disposition,
    status,
    count(*) as row_count,
    cast(coalesce(sum(amount), 0) as decimal(38, 4)) as amount,
    cast(sum(refunded_amount) as decimal(38, 4)) as refunded_amount
from {{ ref("int_seg__dispositions") }}
group by disposition, status
