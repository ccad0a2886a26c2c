-- The members as the people they are today. Ids that were merged count once, and not at all if they
-- were drawn into different arms.
{{ seg_view() }}
{% set members = seg_current(ref("int_seg__campaign_store"), "campaign") %}

with
    merges as (select * from {{ ref("int_seg__merged_ids") }}),

    -- Only these few need grouping.
    merged_people as (
        select merged_id as member_id, customer_id as person_id
        from merges
        union
        select customer_id, customer_id
        from merges
    )

select
    campaign, customer_id, arm, rank, block, baseline, daily_purchase_rate, daily_revenue_variance
from ({{ members }}) as members
left join merged_people on customer_id = member_id
where customer_id is not null and member_id is null
union all
select
    campaign,
    person_id,
    min(arm),
    min(rank),
    min(block),
    sum(baseline),
    sum(daily_purchase_rate),
    sum(daily_revenue_variance)
from ({{ members }}) as members
inner join merged_people on customer_id = member_id
group by campaign, person_id
having min(arm) = max(arm)
