-- Purchases whose money is off the books already, by their status or a column of refunds, and that
-- a refund row of the same customer may therefore repeat.
{% set is_paid_back = seg_says_paid_back("status") %}

with
    refunds as (
        select distinct customer_id, - amount as size
        from {{ ref("int_seg__order_lines") }}
        where is_refund and exclusion is null
    ),

    orders as (
        select
            customer_id,
            pool,
            min(order_date) as order_date,
            sum(amount + refunded_amount) as total,
            -- Beside a line that counts, a failed one is only an earlier attempt to pay.
            sum(
                refunded_amount + case
                    when
                        exclusion is not null
                        and (pool = '' or {{ is_paid_back }} or status like '%cancel%')
                    then amount
                    else 0
                end
            ) as taken_off,
            bool_or(exclusion is null) as is_counted,
            bool_or(refunded_amount > 0 or {{ is_paid_back }}) as is_paid_back
        from {{ ref("int_seg__order_lines") }}
        where
            not is_refund
            and coalesce(exclusion, 'excluded_status') = 'excluded_status'
            and customer_id in (select customer_id from refunds)
        group by customer_id, pool, order_id, case when order_id is null then order_date end
    ),

    sized as (
        select
            *,
            coalesce(
                max(case when is_counted then total end) over (partition by customer_id), 0
            ) as largest_counted,
            bool_or(is_counted) over (partition by customer_id, total) as has_counted_twin
        from orders
    )

select customer_id, pool, order_date, taken_off, is_counted
from sized
where
    pool <> ''
    or is_paid_back
    -- A cancelled order may never have been paid. It explains only a refund that nothing else fits.
    or (
        not is_counted
        and exists (
            select 1
            from refunds
            where
                refunds.customer_id = sized.customer_id
                and refunds.size <= sized.total
                and (
                    refunds.size > sized.largest_counted
                    or (refunds.size = sized.total and not sized.has_counted_twin)
                )
        )
    )
