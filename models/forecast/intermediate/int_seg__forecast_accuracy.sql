{{ seg_view() }}

with
    probabilities as (
        select
            purchase_probability,
            cast(sum(bought) as double) as buyers,
            cast(sum(1 - bought) as double) as others,
            sum(expected_revenue) as expected_revenue,
            sum(later_revenue) as later_revenue
        from {{ ref("int_seg__forecast_outcomes") }}
        group by purchase_probability
    ),

    -- A buyer outranks those who did not buy and had a lower probability, and half of the ties.
    ranked as (
        select *, sum(others) over (order by purchase_probability) - others / 2 as outranked
        from probabilities
    ),

    totals as (
        select
            sum(buyers) as buyers,
            sum(buyers + others) as customers,
            nullif(sum(buyers) * sum(others), 0) as pairs,
            sum(buyers * outranked) as right_pairs,
            sum(
                buyers * power(1 - purchase_probability, 2)
                + others * power(purchase_probability, 2)
            ) as squared_error,
            sum(expected_revenue) as expected_revenue,
            cast(sum(later_revenue) as double) as later_revenue
        from ranked
    )

select
    cast(customers as bigint) as customer_count,
    cast(buyers as bigint) as buyer_count,
    right_pairs / pairs as auc,
    -- Giving everyone the true share of buyers has a squared error of pairs / customers.
    1 - squared_error * customers / pairs as brier_skill,
    case when later_revenue > 0 then expected_revenue / later_revenue - 1 end as revenue_error
from totals
