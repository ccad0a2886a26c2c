{# A query that puts each member of the audiences into a block and an arm. #}
{% macro seg_draw(audiences, yardsticks) %}
    with
        audiences as ({{ audiences }}),

        yardsticks as (select * from {{ yardsticks }}),

        members as (
            select *, {{ seg_rounded("coalesce(expected_revenue, pace)") }} as baseline
            from audiences
        ),

        placed as (
            select
                *,
                row_number() over (
                    partition by campaign order by baseline desc, customer_id
                ) as place
            from members
        ),

        -- Those left over join the last full block.
        blocked as (
            select
                *,
                cast(
                    least(
                        floor((place - 1) / block_size),
                        greatest(floor(member_count / block_size) - 1, 0)
                    ) as bigint
                ) as block
            from placed
        ),

        shuffled as (
            select
                *,
                row_number() over (
                    partition by campaign
                    order by block, {{ seg_sortable("md5(campaign || ':' || customer_id)") }}, place
                ) as turn
            from blocked
        )

    -- Systematic sampling along the shuffled blocks, from a start that the name picks. Everyone's
    -- chance is the control share, and each block holds that share to within one member.
    select
        campaign,
        drawn_on,
        customer_id,
        case
            when
                (first_step + cast(turn as bigint) * control_millionths) % 1000000
                < control_millionths
            then 'control'
            else 'treatment'
        end as arm,
        cast(rank as bigint) as rank,
        shuffled.segment,
        block,
        baseline,
        coalesce(own.daily_purchase_rate, overall.daily_purchase_rate) as daily_purchase_rate,
        coalesce(own.variance_factor, overall.variance_factor)
        * power(pace, 1.5) as daily_revenue_variance
    from shuffled
    left join yardsticks as own on shuffled.segment = own.segment
    -- The backtest says nothing of people who never bought.
    left join yardsticks as overall on overall.segment is null and shuffled.monetary is not null
{% endmacro %}
