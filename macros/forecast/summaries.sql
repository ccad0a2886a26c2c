{# A query: what was known of each buyer on a date, and what they did in the days after it.
`days` holds rows of int_seg__customer_days with a `summary_date` and the further `keys`. #}
{% macro seg_buyer_summaries(days, keys) %}
    with
        aged as (
            select *, {{ seg_days_between("order_date", "summary_date") }} as age_days
            from {{ days }}
            where order_date <= summary_date + {{ seg_forecast_days() }}
        ),

        totals as (
            select
                {{ keys }},
                customer_id,
                draw,
                max(case when has_order then age_days end) as tenure_days,
                min(case when age_days >= 0 and amount > 0 then age_days end) as recency_days,
                count(case when age_days >= 0 and amount > 0 then 1 end) as purchase_count,
                count(
                    case when age_days between 0 and 89 and amount > 0 then 1 end
                ) as recent_count,
                max_by(amount, case when has_order then age_days end) as first_spend,
                sum(case when age_days >= 0 then amount end) as spend,
                count(case when age_days < 0 and amount > 0 then 1 end) as later_purchases,
                sum(case when age_days < 0 then amount else 0 end) as later_revenue
            from aged
            group by {{ keys }}, customer_id, draw
        )

    select
        {{ keys }},
        customer_id,
        draw,
        -- A first order that was free, or refunded at once, starts the clock but is no purchase.
        purchase_count - case when first_spend > 0 then 1 else 0 end as repeat_count,
        recent_count,
        coalesce(tenure_days - recency_days, 0) as span_days,
        tenure_days,
        cast(first_spend as double) as first_spend,
        cast(spend - first_spend as double) as repeat_spend,
        cast(spend as decimal(18, 4)) as spend,
        later_purchases,
        cast(later_revenue as decimal(18, 4)) as later_revenue
    from totals
    where tenure_days >= 0
{% endmacro %}
