-- The customer table, without merged and erased ids.
{{ seg_view() }}

with
    listed as (select * from {{ ref("stg_seg__customer_table") }}),

    erased as (select * from {{ ref("int_seg__erased_ids") }})

select listed.*
from listed
left join erased on listed.customer_id = erased.customer_id
where listed.customer_id is not null and listed.same_as is null and erased.customer_id is null
