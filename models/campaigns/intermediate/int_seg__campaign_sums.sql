-- For each campaign and metric: its window, and the sums that its effect is estimated from.
{{ seg_view() }}

with
    stored as ({{ seg_current(ref("int_seg__campaign_store"), "campaign") }}),

    people as (select * from {{ ref("int_seg__campaign_people") }}),

    order_rows as (select * from {{ ref("int_seg__order_rows") }} where exclusion is null),

    windows as (
        select
            campaign,
            drawn_on,
            days,
            coalesce(start_date, drawn_on + 1) as start_date,
            coalesce(start_date, drawn_on + 1) + (days - 1) as end_date,
            (select max(as_of_date) from {{ ref("int_seg__as_of_dates") }}) as as_of_date
        from stored
        where terms is not null
    ),

    customer_days as (
        select customer_id, order_date, bool_or(not is_refund) as has_bought, sum(amount) as revenue
        from order_rows
        inner join
            (
                select min(start_date) as first_date, max(as_of_date) as last_date
                from windows
                having count(*) > 0
            ) as span
            on order_date between span.first_date and span.last_date
        group by customer_id, order_date
    ),

    -- Campaigns often share a window, which is then added up once.
    spending as (
        select
            start_date,
            end_date,
            customer_id,
            bool_or(has_bought) as has_bought,
            sum(revenue) as revenue
        from (select distinct start_date, end_date from windows) as spans
        inner join customer_days on order_date between start_date and end_date
        group by start_date, end_date, customer_id
    ),

    -- y is the outcome, z is 1 for treatment, and x is the figure that the blocks were formed on.
    outcomes as (
        select
            campaign,
            metric,
            block,
            has_bought,
            {{
                seg_as_double(
                    "case when metric = 'revenue' then coalesce(revenue, 0) when has_bought then 1 else 0 end"
                )
            }}
            as y,
            {{ seg_as_double("case when arm = 'treatment' then 1 else 0 end") }} as z,
            baseline as x,
            case
                when metric = 'revenue'
                then daily_revenue_variance * days
                else exp(- daily_purchase_rate * days) * (1 - exp(- daily_purchase_rate * days))
            end as expected_variance
        from people
        inner join windows using (campaign)
        left join spending using (start_date, end_date, customer_id)
        cross join (values ('purchase_rate'), ('revenue')) as metrics(metric)
    ),

    blocks as (
        select
            campaign,
            metric,
            count(*) as member_count,
            count(case when z = 1 then 1 end) as treatment_count,
            count(case when has_bought then 1 end) as buyer_count,
            sum(z * y) as treatment_total,
            sum((1 - z) * y) as control_total,
            sum(expected_variance) as expected_variance,
            count(expected_variance) as expected_count
            -- Sums of products, about the block's means.
            {% for a, b in ["zz", "zx", "zy", "xx", "xy", "yy"] %}
                , count(*) * covar_pop({{ a }}, {{ b }}) as {{ a ~ b }}
            {% endfor %}
        from outcomes
        group by campaign, metric, block
    )

select
    windows.*,
    metrics.metric,
    count(blocks.metric) as block_count,
    cast(coalesce(sum(treatment_count), 0) as bigint) as treatment_count,
    cast(coalesce(sum(member_count - treatment_count), 0) as bigint) as control_count,
    cast(coalesce(sum(buyer_count), 0) as bigint) as buyer_count,
    sum(treatment_total) as treatment_total,
    sum(control_total) as control_total,
    sum(expected_variance) / nullif(sum(expected_count), 0) as expected_variance
    {% for pair in ["zz", "zx", "zy", "xx", "xy", "yy"] %}
        , sum({{ pair }}) as {{ pair }}
    {% endfor %}
from windows
cross join (values ('purchase_rate'), ('revenue')) as metrics(metric)
left join blocks on windows.campaign = blocks.campaign and metrics.metric = blocks.metric
group by windows.campaign, drawn_on, days, start_date, end_date, as_of_date, metrics.metric
