-- depends_on: {{ ref("int_seg__accepted_input") }}
with
    -- A table of totals has no history, and so no cohorts.
    today as (
        select
            as_of_date,
            {{ seg_month_index("as_of_date") }} as last_month,
            {{ seg_month_index("as_of_date + 1") }} as first_open_month
        from {{ ref("int_seg__as_of_dates") }}
        where age = 0 and is_history
    ),

    order_rows as (
        select customer_id, order_date, amount, is_refund
        from {{ ref("int_seg__order_rows") }}
        inner join today on order_date <= today.as_of_date
        where exclusion is null
    ),

    customers as (
        select customer_id, cast(date_trunc('month', min(order_date)) as date) as cohort_month
        from {{ ref("int_seg__order_rows") }}
        inner join today on order_date <= today.as_of_date
        where exclusion is null and not is_refund
        group by customer_id
    ),

    -- A refund that comes before the first purchase goes to month 0, so that no money is lost.
    numbered as (
        select
            order_rows.*,
            customers.cohort_month,
            greatest(
                {{ seg_month_index("order_date") }} - {{ seg_month_index("cohort_month") }}, 0
            ) as month_number
        from order_rows
        inner join customers on order_rows.customer_id = customers.customer_id
    ),

    -- Everyone buys in month 0, so only later months need the costly distinct count.
    activity as (
        select
            cohort_month,
            month_number,
            count(
                distinct case when month_number > 0 and not is_refund then customer_id end
            ) as buyer_count,
            sum(amount) as revenue
        from numbered
        group by cohort_month, month_number
    ),

    cohorts as (
        select
            cohort_month,
            {{ seg_month_index("cohort_month") }} as first_month,
            count(*) as cohort_size
        from customers
        group by cohort_month
    ),

    months as (
        select
            cohorts.*,
            today.first_open_month,
            {{ seg_count_up_to("today.last_month - cohorts.first_month") }} as month_number
        from cohorts
        cross join today
    ),

    filled as (
        select
            months.cohort_month,
            cast(months.month_number as int) as month_number,
            months.cohort_size,
            case
                when months.month_number = 0
                then months.cohort_size
                else coalesce(activity.buyer_count, 0)
            end as buyer_count,
            cast(coalesce(activity.revenue, 0) as decimal(38, 4)) as revenue,
            months.first_month + months.month_number < months.first_open_month as is_complete
        from months
        left join
            activity
            on months.cohort_month = activity.cohort_month
            and months.month_number = activity.month_number
    )

select
    cohort_month,
    month_number,
    cohort_size,
    buyer_count,
    {{ seg_as_double("buyer_count") }} / cohort_size as retention_rate,
    revenue,
    {{ seg_as_double("sum(revenue) over (partition by cohort_month order by month_number)") }}
    / cohort_size as cumulative_revenue_per_customer,
    is_complete
from filled
order by cohort_month, month_number
