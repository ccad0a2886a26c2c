-- Each label beside the customer's features.
{{ config(materialized="view") }}

select labels.algorithm, labels.cluster_id, features.*
from {{ ref("int_seg__labels") }} as labels
inner join
    {{ ref("raw_seg__features") }} as features
    on labels.clustering = features.clustering
    and labels.customer_id = features.customer_id
