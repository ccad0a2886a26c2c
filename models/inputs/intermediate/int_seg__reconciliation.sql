select
    disposition,
    status,
    count(*) as row_count,
    cast(coalesce(sum(amount), 0) as decimal(38, 4)) as amount
from {{ ref("int_seg__dispositions") }}
group by disposition, status
