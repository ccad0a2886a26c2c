with
    clusters as (
        select
            labels.clustering,
            labels.algorithm,
            labels.cluster_id,
            count(*) as customer_count,
            count(customers.customer_id) as buyer_count,
            sum(customers.monetary) as revenue,
            avg(case when labels.is_fitted then labels.silhouette end) as silhouette
        from {{ ref("seg_cluster_labels") }} as labels
        left join
            {{ ref("seg_rfm_customers") }} as customers
            on labels.customer_id = customers.customer_id
        group by labels.clustering, labels.algorithm, labels.cluster_id
    ),

    named as (
        select
            clusters.*,
            coalesce(names.name, 'typical customers') as name,
            sum(customer_count) over whole as total_count,
            sum(revenue) over whole as total_revenue,
            -- Ids that match only in part are probably another set of people.
            sum(buyer_count) over whole = sum(customer_count) over whole as has_revenue
        from clusters
        left join
            {{ ref("int_seg__cluster_names") }} as names using (clustering, algorithm, cluster_id)
        window whole as (partition by clustering, algorithm)
    )

select
    clustering,
    algorithm,
    cluster_id,
    name || case
        when count(*) over (partition by clustering, algorithm, name) > 1
        then ' #' || cluster_id
        else ''
    end as cluster_name,
    customer_count,
    cast(customer_count as double) / total_count as customer_share,
    cast(case when has_revenue then revenue end as decimal(38, 4)) as revenue,
    case
        when has_revenue then cast(revenue as double) / nullif(cast(total_revenue as double), 0)
    end as revenue_share,
    silhouette
from named
order by clustering, algorithm, cluster_id
