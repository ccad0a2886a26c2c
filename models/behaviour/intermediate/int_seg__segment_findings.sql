-- Whether the bundled map in use suits the shop.
{{ seg_view() }}
{% set map = seg_setting("seg_segment_map") %}

with
    shop as (
        select
            count(*) as customer_count,
            count(case when frequency = 1 then 1 end) as one_time_count,
            count(case when (frequency = 1) <> (frequency_score = 1) then 1 end) as misnamed_count
        from {{ ref("seg_rfm_customers") }}
    )

select
    'note' as severity,
    1 as priority,
    {{ seg_with_commas("one_time_count") }}
    || ' of '
    || {{ seg_with_commas("customer_count") }}
    || ' customers bought once, so names such as Cannot Lose Them promise too much. For names that'
    || ' suit such a shop, set seg_segment_map: seg_one_time_segment_map' as message
from shop
where {{ not map }} and 5 * one_time_count > 4 * customer_count

union all

select
    'warning',
    1,
    'seg_one_time_segment_map takes a frequency score of 1 for one purchase and any other for more,'
    || ' which is untrue of '
    || {{ seg_with_commas("misnamed_count") }}
    || ' of the customers in seg_rfm_customers. Use the default map, or fix the bounds, as in'
    || ' seg_cutoffs: {frequency: [1, 2, 3, 4]}'
from shop
where {{ map == "seg_one_time_segment_map" }} and misnamed_count > 0
