{% set fields = {
    "fitted_count": "bigint",
    "is_sampled": "boolean",
    "is_silhouette_exact": "boolean",
    "is_k_lowered": "boolean",
    "inertia": "double",
    "davies_bouldin": "double",
    "calinski_harabasz": "double",
    "stability": "double",
    "split_feature": "string",
    "left_out_share": "double",
    "stale_choices": "string",
} %}

with
    -- A skipped clustering keeps its last fit in the store, which says nothing about this build.
    in_use as (
        select
            clustering,
            algorithm,
            status,
            problem,
            is_primary,
            case when status <> 'skipped' then findings end as findings
        from {{ seg_clustering_ref("int_seg__fits_in_use") }}
    ),

    fits as (
        select *, {{ seg_json_member("findings", "evaluation", fields) }} as found from in_use
    ),

    sizes as (
        select
            clustering,
            algorithm,
            count(case when cluster_id <> -1 then 1 end) as cluster_count,
            sum(customer_count) as customer_count,
            sum(case when cluster_id = -1 then customer_share else 0 end) as noise_share,
            max(case when cluster_id <> -1 then customer_share end) as largest_share,
            count(case when cluster_id <> -1 and customer_share < 0.01 then 1 end) as tiny_count
        from {{ ref("seg_clusters") }}
        group by clustering, algorithm
    ),

    silhouettes as (
        select clustering, algorithm, avg(silhouette) as silhouette
        from {{ ref("seg_cluster_labels") }}
        where is_fitted
        group by clustering, algorithm
    ),

    given_names as ({{ seg_given_names() }}),

    idle_names as (
        select
            clustering,
            algorithm,
            {{ seg_list_texts("cast(cluster_id as string)") }} as idle_numbers
        from given_names
        inner join in_use using (clustering)
        left join {{ ref("seg_clusters") }} as clusters using (clustering, algorithm, cluster_id)
        where in_use.is_primary and clusters.cluster_name is null
        group by clustering, algorithm
    )

select
    clustering,
    algorithm,
    cast(coalesce(sizes.cluster_count, 0) as int) as cluster_count,
    cast(coalesce(sizes.customer_count, 0) as bigint) as customer_count,
    found.fitted_count,
    sizes.noise_share,
    silhouettes.silhouette,
    found.davies_bouldin,
    found.calinski_harabasz,
    found.inertia,
    found.stability,
    {{ seg_json_text("findings", "evaluation.parameters") }} as parameters,
    status = 'frozen' as is_frozen,
    nullif(
        concat_ws(
            ' ',
            case
                when found.is_sampled
                then
                    'Fitted and measured on a seeded sample of '
                    || found.fitted_count
                    || ' rows; every customer is labelled.'
            end,
            case
                when not found.is_silhouette_exact and silhouette is not null
                then 'Silhouettes are estimated from a summary of each cluster.'
            end,
            case
                when found.stability is not null then 'Stability is estimated from small resamples.'
            end
        ),
        ''
    ) as estimated,
    nullif({{ seg_evaluation_note() }}, '') as note
from fits
left join sizes using (clustering, algorithm)
left join silhouettes using (clustering, algorithm)
left join idle_names using (clustering, algorithm)
order by clustering, algorithm
