-- Reasons to refuse the customer table.
{{ seg_view() }}

with
    listed as (select * from {{ ref("stg_seg__customer_table") }}),

    merges as (select * from {{ ref("int_seg__merged_ids") }}),

    repeated as (
        select customer_id
        from listed
        where customer_id is not null
        group by customer_id
        having count(*) > 1
    )

select
    'error' as severity,
    -3 as priority,
    'seg_customer_table repeats '
    || count(*)
    || ' of its ids, such as "'
    || min(customer_id)
    || '". Keep one row for each person.' as message
from repeated
having count(*) > 0

union all

select
    'error',
    -2,
    'seg_customer_table merges ids in a cycle: following same_as from "'
    || min(listed.customer_id)
    || '" never ends. Empty same_as for the id to keep.'
from listed
left join merges on listed.customer_id = merges.merged_id
where listed.customer_id is not null and listed.same_as is not null and merges.merged_id is null
having count(*) > 0

union all

select
    'error',
    -1,
    'seg_customer_table.columns.can_contact has '
    || count(*)
    || ' values that are neither yes nor no, such as "'
    || min(unclear_consent)
    || '". Turn it into true or false in a model.'
from listed
where unclear_consent is not null
having count(*) > 0

union all

select 'note', 3, count(*) || ' rows of seg_customer_table have no id, and are left out.'
from listed
where customer_id is null
having count(*) > 0
