{{ config(post_hook="{{ segmentation.seg_describe_attributes(segmentation.seg_attributes()) }}") }}
{% set attributes = seg_attributes() %}
{% set has_consent = "can_contact" in seg_open(seg_customer_input()).found %}

with
    buyers as (select * from {{ ref("seg_customer_features") }}),

    people as (select * from {{ ref("int_seg__people") }}),

    stays as (select * from {{ ref("int_seg__segment_stays") }}),

    today as (select max(as_of_date) as as_of_date from {{ ref("int_seg__as_of_dates") }}),

    -- Someone who bought only before the lookback is neither a buyer here nor a prospect.
    past_buyers as (
        select distinct customer_id
        from {{ ref("int_seg__order_rows") }}
        where
            customer_id in (select customer_id from {{ ref("int_seg__people") }})
            and exclusion is null
            and not is_refund
            and order_date <= (select as_of_date from today)
    ),

    everyone as (
        select
            {{ seg_rfm_columns() }},
            tenure_days,
            average_order_value,
            days_between_orders,
            refund_share,
            product_count,
            favourite_product
        from buyers
        union all
        select
            people.customer_id,
            today.as_of_date,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            'Never bought',
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null
        from people
        cross join today
        left join past_buyers on people.customer_id = past_buyers.customer_id
        where past_buyers.customer_id is null
    ),

    clusters as (
        {% if seg_runs_python() %}
            select labels.customer_id, labels.cluster_id, clusters.cluster_name
            from {{ ref("seg_cluster_labels") }} as labels
            inner join
                {{ ref("seg_clusters") }} as clusters using (clustering, algorithm, cluster_id)
            where clustering = 'rfm' and is_primary
        {% else %}
            {{
                seg_no_rows(
                    {"customer_id": "string", "cluster_id": "int", "cluster_name": "string"}
                )
            }}
        {% endif %}
    ),

    forecasts as ({{ seg_select_forecasts() }}),

    -- Attributes go by position here, since a user's name could equal one of these steps' own.
    purchases as (
        select
            customer_id,
            {% for attribute in attributes if attribute.origin == "order" %}
                {{ attribute.column }} as {{ attribute.slot }},
            {% endfor %}
            row_number() over (
                partition by customer_id order by ordered_at desc, order_id desc nulls last
            ) as place
        from {{ ref("seg_order_facts") }}
        where
            not is_refund
            and {{ attributes | selectattr("origin", "eq", "order") | list | length > 0 }}
    ),

    latest_purchases as (select * from purchases where place = 1)

select
    everyone.*,
    {{ "coalesce(people.can_contact, false)" if has_consent else "true" }} as can_contact,
    stays.previous_segment,
    stays.segment_since,
    clusters.cluster_id,
    clusters.cluster_name,
    forecasts.purchase_probability,
    forecasts.expected_purchases,
    forecasts.expected_revenue,
    forecasts.expected_year_revenue
    {% for attribute in attributes %}
        ,
        {{ "latest_purchases" if attribute.origin == "order" else "people" }}.{{ attribute.slot }}
        as {{ attribute.column }}
    {% endfor %}
from everyone
left join people on everyone.customer_id = people.customer_id
left join stays on everyone.customer_id = stays.customer_id
left join clusters on everyone.customer_id = clusters.customer_id
left join forecasts on everyone.customer_id = forecasts.customer_id
left join latest_purchases on everyone.customer_id = latest_purchases.customer_id
