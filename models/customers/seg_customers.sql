{{ config(post_hook="{{ segmentation.seg_describe_attributes() }}") }}
{% set attributes = seg_attributes() %}

with
    moves as (
        select
            moves.customer_id,
            max(moves.to_date) as segment_since,
            max_by(moves.from_segment, moves.to_date) filter (
                where moves.from_segment <> customers.segment
            ) as previous_segment
        from {{ ref("int_seg__segment_moves") }} as moves
        inner join
            {{ ref("seg_rfm_customers") }} as customers on moves.customer_id = customers.customer_id
        group by moves.customer_id
    ),

    history_start as (
        select min(as_of_date) as as_of_date
        from {{ ref("int_seg__as_of_dates") }}
        where age is not null
    ),

    clusters as (
        select labels.customer_id, labels.cluster_id, clusters.cluster_name
        from {{ ref("seg_cluster_labels") }} as labels
        inner join {{ ref("seg_clusters") }} as clusters using (clustering, algorithm, cluster_id)
        where clustering = 'rfm' and algorithm = 'kmeans'
    ),

    -- Attributes go by position here, since a user's name could equal one of these steps' own.
    purchases as (
        select
            customer_id,
            {% for attribute in attributes %}
                {{ attribute.column }} as {{ attribute.slot }},
            {% endfor %}
            row_number() over (
                partition by customer_id order by ordered_at desc, order_id desc nulls last
            ) as place
        from {{ ref("seg_order_facts") }}
        where not is_refund
    ),

    latest_purchases as (select * from purchases where place = 1)

select
    customers.*,
    moves.previous_segment,
    coalesce(moves.segment_since, history_start.as_of_date) as segment_since,
    clusters.cluster_id,
    clusters.cluster_name
    {% for attribute in attributes %}
        , latest_purchases.{{ attribute.slot }} as {{ attribute.column }}
    {% endfor %}
from {{ ref("seg_rfm_customers") }} as customers
cross join history_start
left join moves on customers.customer_id = moves.customer_id
left join clusters on customers.customer_id = clusters.customer_id
left join latest_purchases on customers.customer_id = latest_purchases.customer_id
