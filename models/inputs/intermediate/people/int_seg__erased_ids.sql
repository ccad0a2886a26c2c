-- The ids to erase, and every id merged with one. It is a view so that no table of ours keeps them.
{{ seg_view() }}

with
    merges as (select * from {{ ref("int_seg__merged_ids") }}),

    people as (
        select coalesce(merges.customer_id, listed.customer_id) as customer_id
        from {{ seg_rows(seg_open(seg_erased_input())) }} as listed
        left join merges on listed.customer_id = merges.merged_id
        where listed.customer_id is not null
    )

select customer_id
from people
union
select merged_id
from merges
where customer_id in (select customer_id from people)
