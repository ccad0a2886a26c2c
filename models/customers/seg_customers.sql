{{ config(post_hook="{{ segmentation.seg_describe_attributes(segmentation.seg_attributes()) }}") }}
{% set attributes = seg_attributes() %}
{% set has_consent = "can_contact" in seg_open(seg_customer_input()).found %}

with
    buyers as (select * from {{ ref("int_seg__segment_stays") }}),

    people as (select * from {{ ref("int_seg__people") }}),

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
        select *
        from buyers
        union all
        select
            people.customer_id,
            today.as_of_date,
            null as first_order_date,
            null as last_order_date,
            null as recency_days,
            null as frequency,
            null as monetary,
            null as recency_score,
            null as frequency_score,
            null as monetary_score,
            null as rfm_score,
            'Never bought' as segment,
            null as is_outlier,
            null as score_group,
            null as tenure_days,
            null as average_order_value,
            null as days_between_orders,
            null as refund_share,
            null as product_count,
            null as favourite_product,
            null as previous_segment,
            null as segment_since
        from people
        cross join today
        left join past_buyers on people.customer_id = past_buyers.customer_id
        where past_buyers.customer_id is null
    ),

    clusters as (
        {% if seg_runs_python() %}
            select algorithm, cluster_id, cluster_name
            from {{ ref("seg_clusters") }}
            where clustering = 'rfm' and is_primary
        {% else %}{{ seg_no_rows({"cluster_id": "int", "cluster_name": "string"}) }}
        {% endif %}
    ),

    labels as (
        {% if seg_runs_python() %}
            select customer_id, cluster_id
            from {{ ref("seg_cluster_labels") }}
            where clustering = 'rfm' and algorithm in (select algorithm from clusters)
        {% else %}{{ seg_no_rows({"customer_id": "string", "cluster_id": "int"}) }}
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
    {{ seg_rfm_columns() }},
    tenure_days,
    average_order_value,
    days_between_orders,
    refund_share,
    product_count,
    favourite_product,
    {{ "coalesce(people.can_contact, false)" if has_consent else "true" }} as can_contact,
    previous_segment,
    segment_since,
    cluster_id,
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
left join people using (customer_id)
left join labels using (customer_id)
left join clusters using (cluster_id)
left join forecasts using (customer_id)
left join latest_purchases using (customer_id)
