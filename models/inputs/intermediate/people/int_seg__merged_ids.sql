-- Each merged id, with the id at the end of its chain. An id in a cycle never reaches one.
{{ seg_view() }}

with recursive
    links as (
        select distinct customer_id as merged_id, same_as
        from {{ ref("stg_seg__customer_table") }}
        where customer_id is not null and same_as is not null
    ),

    -- Walking back from the ends visits each link once, and never enters a cycle. A repeated id
    -- could, so the gate refuses it and the walk leaves it out.
    single_links as (
        select merged_id, min(same_as) as same_as from links group by merged_id having count(*) = 1
    ),

    chains(merged_id, customer_id) as (
        select merged_id, same_as
        from single_links
        where not exists (select 1 from links where links.merged_id = single_links.same_as)
        union all
        select single_links.merged_id, chains.customer_id
        from chains
        inner join single_links on chains.merged_id = single_links.same_as
    )

select *
from chains
