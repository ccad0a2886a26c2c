with
    clusters as (select * from {{ ref("int_seg__cluster_sizes") }}),

    rules as (select * from {{ seg_clustering_ref("int_seg__cluster_rules") }}),

    fits as (
        select
            clustering,
            algorithm,
            is_primary,
            {{ seg_json_text("findings", "evaluation.has_medoids") }} = 'true' as has_medoids
        from {{ seg_clustering_ref("int_seg__fits_in_use") }}
    ),

    given_names as ({{ seg_given_names() }}),

    -- The member nearest the stored centre, so that a frozen fit names a customer of today.
    medoids as (
        select clustering, algorithm, cluster_id, min(labels.customer_id) as medoid_customer_id
        from clusters
        inner join fits using (clustering, algorithm)
        inner join
            {{ ref("seg_cluster_labels") }} as labels using (clustering, algorithm, cluster_id)
        where fits.has_medoids and labels.distance = clusters.least_distance
        group by clustering, algorithm, cluster_id
    ),

    described as (
        select *
        from clusters
        inner join fits using (clustering, algorithm)
        left join
            {{ ref("int_seg__cluster_names") }} as names using (clustering, algorithm, cluster_id)
        left join rules using (clustering, algorithm, cluster_id)
        left join medoids using (clustering, algorithm, cluster_id)
    ),

    named as (
        select
            described.*,
            coalesce(
                case when is_primary then given_name end, name, 'cluster ' || cluster_id
            ) as shown_name,
            sum(customer_count) over whole as total_count,
            sum(revenue) over whole as total_revenue,
            -- Ids that match only in part are probably another set of people.
            sum(buyer_count) over whole = sum(customer_count) over whole as has_revenue
        from described
        left join given_names using (clustering, cluster_id)
        window whole as (partition by clustering, algorithm)
    )

select
    clustering,
    algorithm,
    cluster_id,
    shown_name || case
        when count(*) over (partition by clustering, algorithm, shown_name) > 1
        then ' #' || cluster_id
        else ''
    end as cluster_name,
    customer_count,
    cast(customer_count as double) / total_count as customer_share,
    cast(case when has_revenue then revenue end as decimal(38, 4)) as revenue,
    case
        when has_revenue then cast(revenue as double) / nullif(cast(total_revenue as double), 0)
    end as revenue_share,
    case when has_revenue then expected_revenue end as expected_revenue,
    silhouette,
    rule,
    rule_precision,
    rule_recall,
    medoid_customer_id,
    is_primary
from named
order by clustering, algorithm, cluster_id
