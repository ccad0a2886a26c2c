{{ seg_view() }}

with
    features as (select * from {{ seg_clustering_ref("raw_seg__features") }}),

    labels as (select * from {{ seg_clustering_ref("int_seg__labelled_points") }})

select features.*, labels.algorithm, labels.cluster_id
from labels
inner join
    features
    on labels.clustering = features.clustering
    and labels.customer_id = features.customer_id
union all
select *, cast(null as string), cast(null as int)
from {{ seg_clustering_ref("raw_seg__features") }}
