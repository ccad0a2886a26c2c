-- Made-up orders up to `today`.
-- Each person joins, orders at a pace of their own, and may drift away.
{% set today = var("today") | string %}

with
    habits as (
        select
            customer_id,
            cast(70 * {{ chance("customer_id, 'joins'") }} as int) as first_week,
            0.01 + 0.15 * {{ chance("customer_id, 'pace'") }} ^ 2 as weekly_chance,
            -120 * ln({{ chance("customer_id, 'stays'") }}) as active_weeks,
            20 + 80 * {{ chance("customer_id, 'basket'") }} ^ 2 as basket
        from {{ ref("contacts") }}
    ),

    usual_orders as (
        select
            customer_id,
            date '2023-01-01' + cast(
                7 * week + floor(7 * {{ chance("customer_id, week, 'day'") }}) as int
            ) as order_date,
            round(basket * (0.5 + {{ chance("customer_id, week, 'amount'") }}), 2) as amount
        from habits
        cross join range(104) as weeks(week)
        where
            week between first_week and first_week + active_weeks
            and (week = first_week or {{ chance("customer_id, week, 'buys'") }} < weekly_chance)
    ),

    -- The e-mail goes to the list that the first build published, and one in eight answer it with
    -- an order of 50. So the true effect is about 6.25 for each recipient.
    answers as (
        select customer_id, date '2024-06-04' as order_date, 50 as amount
        from
            {{
                (
                    "'exports/campaigns/winback_june.csv'"
                    if today >= "2024-06-04"
                    else "(from habits limit 0)"
                )
            }}
        where {{ chance("customer_id, 'answers'") }} < 1 / 8
    )

select *
from usual_orders
where order_date <= date '{{ today }}'
union all
select *
from answers
