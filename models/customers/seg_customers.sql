{{ config(post_hook="{{ segmentation.seg_describe_attributes() }}") }}
{% set attributes = seg_attributes() %}

with
    customers as (select * from {{ ref("seg_rfm_customers") }}),

    all_moves as (select * from {{ ref("int_seg__segment_moves") }}),

    moves as (
        select
            moves.customer_id,
            max(moves.to_date) as segment_since,
            {{
                seg_min_by(
                    "moves.from_segment",
                    "case when moves.from_segment <> customers.segment then "
                    ~ seg_days_between("moves.to_date", "customers.as_of_date")
                    ~ " end",
                )
            }} as previous_segment
        from all_moves as moves
        inner join customers on moves.customer_id = customers.customer_id
        group by moves.customer_id
    ),

    history_start as (
        select min(as_of_date) as as_of_date from {{ ref("int_seg__as_of_dates") }} where is_history
    ),

    clusters as (
        {% if seg_runs_python() %}
            select labels.customer_id, labels.cluster_id, clusters.cluster_name
            from {{ ref("seg_cluster_labels") }} as labels
            inner join
                {{ ref("seg_clusters") }} as clusters using (clustering, algorithm, cluster_id)
            where clustering = 'rfm' and algorithm = 'kmeans'
        {% else %}
            {{
                seg_no_rows(
                    {"customer_id": "string", "cluster_id": "int", "cluster_name": "string"}
                )
            }}
        {% endif %}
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
from customers
cross join history_start
left join moves on customers.customer_id = moves.customer_id
left join clusters on customers.customer_id = clusters.customer_id
left join latest_purchases on customers.customer_id = latest_purchases.customer_id
