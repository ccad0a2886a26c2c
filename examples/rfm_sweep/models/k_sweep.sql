-- What each further cluster gains. k = 1 is there as the baseline.
select
    k,
    inertia,
    1 - inertia / lag(inertia) over (order by k) as inertia_drop_share,
    silhouette,
    is_chosen,
    reason
from {{ ref("seg_cluster_selection") }}
where clustering = 'rfm'
order by k
