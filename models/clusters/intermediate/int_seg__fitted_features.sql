{{ seg_view() }}

select
    stats.*,
    features.transform = 'log' as is_logged,
    -- NumWebVisits and num_web_visits both read "web visits".
    regexp_replace(
        lower(replace({{ seg_split_words("stats.feature") }}, '_', ' ')), '^num ', ''
    ) as words
from {{ ref("int_seg__feature_stats") }} as stats
inner join
    {{ ref("seg_features") }} as features
    on stats.clustering = features.clustering
    and stats.feature = features.feature
where features.transform in ('none', 'log', 'one-hot', 'presence')
