-- Statuses and ids whose meaning only the user knows. A setting settles each.
{{ seg_view() }}
{% set is_own = seg_order_source() == "orders" %}
{% set asks_statuses = is_own and var("seg_excluded_statuses", none) is none %}
{% set asks_ids = is_own and var("seg_missing_ids", none) is none %}

with
    statuses as (
        select
            status,
            sum(row_count) as row_count,
            sum(sum(row_count)) over () as all_rows,
            cast(sum(amount) as decimal(38, 2)) as amount,
            {{ seg_status_is_among("status", seg_unpaid_statuses()) }} as is_unpaid,
            status is null or {{ seg_status_is_among("status", seg_paid_statuses()) }} as is_paid
        from {{ ref("int_seg__reconciliation") }}
        where {{ asks_statuses }}
        group by status
    ),

    unknown_statuses as (
        select *, row_number() over (order by row_count desc, status) as place
        from statuses
        where not is_paid and not is_unpaid
    ),

    -- Platforms give guests an id such as 0 or -1.
    suspects as (
        select customer_id
        from {{ ref("int_seg__order_rows") }}
        where
            {{ asks_ids }}
            and {{
                seg_matches_whole(
                    "lower(customer_id)",
                    "'-[0-9]*|0[-0]*|9{4,}|(guest|walk.?in|anonym)[a-z ]*'",
                )
            }}
        group by customer_id
        having count(*) >= 5
    ),

    customers as (
        select
            customer_id,
            count(distinct order_id) + count(*) - count(order_id) as order_count,
            customer_id in (select customer_id from suspects) as is_suspect
        from {{ ref("int_seg__order_rows") }}
        where customer_id is not null and (select count(*) from suspects) > 0
        group by customer_id
    ),

    ordinary as (
        select coalesce(max(order_count), 0) as most_orders from customers where not is_suspect
    )

select
    case when sum(row_count) > 0.02 * max(all_rows) then 'error' else 'warning' end as severity,
    6 as priority,
    'These statuses may or may not be sales: '
    ||
    {{
        seg_list_texts(
            "case when place <= 20 then status || ' (rows: ' || row_count || ', money: ' || amount || ')' end"
        )
    }}
    || case when count(*) > 20 then ' and ' || (count(*) - 20) || ' more' else '' end
    || case
        when sum(row_count) > 0.02 * max(all_rows)
        then ''
        else '. They count for now: see seg_reconciliation'
    end
    || '. If the column is not the status of an order, set seg_orders.columns.status to false. Otherwise'
    || ' add this list of statuses to leave out to your vars, and delete from its start those that are sales:'
    || ' seg_excluded_statuses: ['
    || {{
        seg_list_texts(
            "case when place <= 20 then '\"' || replace(status, '\"', chr(92) || '\"') || '\"' end"
        )
    }}
    -- The setting replaces the default list, so the line keeps it.
    || ', {{ seg_unpaid_statuses() | join(", ") }}]' as message
from unknown_statuses
having count(*) > 0

union all

select
    'error',
    7,
    'These customer ids probably stand for guests: '
    || {{ seg_list_texts("customer_id") }}
    || '. They have up to '
    || max(order_count)
    || ' orders, and nobody else more than '
    || max(most_orders)
    || '. Add this line to your vars, without any id that is one real customer: seg_missing_ids: ['
    || {{ seg_list_texts("'\"' || customer_id || '\"'") }}
    || {{ seg_text(', "' ~ seg_setting("seg_missing_ids") | join('", "') ~ '"]') }}
from customers
cross join ordinary
where is_suspect and order_count >= 5 and order_count >= 3 * most_orders
having count(*) > 0
