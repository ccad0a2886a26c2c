with
    customers as (select * from {{ ref("seg_rfm_customers") }}),

    today as (select * from {{ ref("int_seg__as_of_dates") }} where age = 0),

    input as (select holds_totals from {{ ref("int_seg__last_order_day") }}),

    -- Only refunds and purchases before the lookback are read again: RFM knows the rest.
    other_rows as (
        select
            customer_id,
            min(case when not is_refund then order_date end) as first_order_date,
            sum(
                case
                    when order_date < today.first_date
                    then 0
                    when is_refund
                    then - amount
                    else refunded_amount
                end
            ) as refunded
        from {{ ref("int_seg__order_rows") }}
        inner join today on order_date <= today.as_of_date
        where
            exclusion is null
            and (is_refund or refunded_amount > 0 or order_date < today.first_date)
        group by customer_id
    ),

    ranked_products as (
        select
            *,
            row_number() over (
                partition by customer_id order by revenue desc, {{ seg_sortable("product") }}
            ) as place
        from {{ ref("int_seg__customer_products") }}
        where is_buyer and product <> '(unknown)'
    ),

    products as (
        select
            customer_id,
            count(*) as product_count,
            max(case when place = 1 and revenue > 0 then product end) as favourite_product
        from ranked_products
        group by customer_id
    )

select
    customers.*,
    case
        when not input.holds_totals
        then
            {{
                seg_days_between(
                    "least(customers.first_order_date, other_rows.first_order_date)",
                    "customers.as_of_date",
                )
            }}
    end as tenure_days,
    {{ seg_as_double("customers.monetary") }} / customers.frequency as average_order_value,
    case
        when not input.holds_totals
        then
            {{
                seg_as_double(
                    seg_days_between("customers.first_order_date", "customers.last_order_date")
                )
            }} / nullif(customers.frequency - 1, 0)
    end as days_between_orders,
    -- A refund of a purchase that does not count can exceed those that do.
    case
        when other_rows.refunded > 0
        then
            {{ seg_as_double("other_rows.refunded") }}
            / {{ seg_as_double("other_rows.refunded + greatest(customers.monetary, 0)") }}
        else 0
    end as refund_share,
    coalesce(products.product_count, {{ 0 if seg_has_products() else "null" }}) as product_count,
    products.favourite_product
from customers
cross join input
left join other_rows on customers.customer_id = other_rows.customer_id
left join products on customers.customer_id = products.customer_id
