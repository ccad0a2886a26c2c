-- The effect is the treatment's coefficient in a least-squares fit of the outcome on the arm, the
-- blocks and the baseline. Its variance comes from every member's residual.
with
    sums as (
        select
            *,
            as_of_date >= start_date and not holds_totals as is_measured,
            coalesce(as_of_date >= end_date, false) as is_complete,
            -- The baseline is left out where it does not vary, or cannot be told from the arm.
            xx > 1e-12 and zx * zx < 0.999 * zz * xx as is_adjusted
        from {{ ref("int_seg__campaign_sums") }}
        cross join (select holds_totals from {{ ref("int_seg__last_order_day") }}) as input_kind
    ),

    adjusted as (
        select
            *,
            nullif(zz - case when is_adjusted then zx * zx / xx else 0 end, 0) as arm_squares,
            zy - case when is_adjusted then zx * xy / xx else 0 end as arm_products,
            yy - case when is_adjusted then xy * xy / xx else 0 end as outcome_squares,
            {{ seg_as_double("treatment_count + control_count - block_count") }}
            - case when is_adjusted then 2 else 1 end as freedom
        from sums
    ),

    estimates as (
        select
            *,
            case when is_measured then arm_products / arm_squares end as effect,
            -- Student's 97.5th percentile, to within 0.1% from five degrees of freedom on.
            case
                when buyer_count >= 10 and yy > 1e-12 and freedom > 0
                then
                    (1.959964 + (2.3723 + (2.8225 + 2.5558 / freedom) / freedom) / freedom) * sqrt(
                        greatest(outcome_squares - arm_products * arm_products / arm_squares, 0)
                        / freedom
                        / arm_squares
                    )
            end as margin,
            -- What a 95% interval tells from nothing four times in five.
            2.801585 * sqrt(expected_variance / nullif(zz, 0)) as detectable_effect,
            case when metric = 'revenue' then 'revenue' else 'the purchase rate' end as subject
        from adjusted
    )

select
    campaign,
    metric,
    drawn_on,
    start_date,
    end_date,
    treatment_count,
    control_count,
    case when is_measured then buyer_count end as buyer_count,
    case when is_measured then treatment_total / nullif(treatment_count, 0) end as treatment_mean,
    case when is_measured then control_total / nullif(control_count, 0) end as control_mean,
    effect,
    effect - margin as effect_low,
    effect + margin as effect_high,
    effect * treatment_count as total_effect,
    detectable_effect,
    is_complete,
    case
        when arm_squares is null
        then 'There is no control group to compare with, so the effect is not measured.'
        when holds_totals
        then
            'A table of totals does not say when each order was placed, so the effect is not measured.'
        when not is_complete
        then
            'Too early to say: the window runs from '
            || {{ seg_as_text("start_date") }}
            || ' to '
            || {{ seg_as_text("end_date") }}
            || '.'
        when buyer_count < 10
        then
            'Too few buyers to tell: '
            || {{ seg_as_text("buyer_count") }}
            || ' bought, and an interval needs ten.'
        when margin is null
        then 'Members did not differ, so there is nothing to compare.'
        when effect - margin > 0
        then 'The campaign raised ' || subject || ': the whole 95% interval is above zero.'
        when effect + margin < 0
        then 'The campaign lowered ' || subject || ': the whole 95% interval is below zero.'
        else
            'No clear effect on '
            || subject
            || ': the 95% interval includes zero, so a smaller effect may have been missed.'
    end as verdict
from estimates
