with
    numbers as (
        select
            clusters.clustering,
            clusters.algorithm,
            clusters.cluster_id,
            features.position,
            features.words,
            case
                when features.is_logged
                then (clusters.log_mean - features.log_mean) / nullif(features.log_deviation, 0)
                else (clusters.mean - features.mean) / nullif(features.deviation, 0)
            end as effect,
            clusters.mean,
            clusters.median,
            clusters.min = clusters.max and features.is_whole as is_one_value,
            features.min = 0 and clusters.upper_quartile = 0 as is_mostly_zero,
            features.min = 0 and features.max = 1 and features.is_whole as is_flag,
            features.is_whole
            and {{ seg_matches_whole("features.words", "'.*(children|[^su]s)'") }} as is_count
        from {{ ref("int_seg__number_stats") }} as clusters
        inner join
            {{ ref("int_seg__fitted_features") }} as features
            on clusters.clustering = features.clustering
            and clusters.slot = features.slot
        where clusters.algorithm is not null
    ),

    worded as (
        select
            *,
            case when abs(effect) >= 1.5 then 'very ' else '' end as degree,
            case when effect > 0 then 'high ' else 'low ' end as direction,
            case
                when abs(median) >= 1e15
                then cast(median as string)
                when abs(median) >= 10 or median = floor(median)
                then cast(cast(round(median) as bigint) as string)
                else cast(round(median, 2) as string)
            end as typical
        from numbers
        where effect is not null
    )

select
    clustering,
    algorithm,
    cluster_id,
    position,
    effect,
    abs(effect) >= 0.35 or (is_one_value and words = 'frequency') as is_notable,
    case
        when words = 'recency days' and effect < -0.75
        then 'bought recently'
        when words = 'recency days' and effect < 0
        then 'fairly recent'
        when words = 'recency days' and effect < 0.75
        then 'gone quiet'
        when words = 'recency days'
        then 'long inactive'
        when words = 'frequency' and is_one_value and median = 1
        then 'one order'
        when words = 'frequency' and is_one_value
        then typical || ' orders'
        when words = 'frequency' and median = 1
        then 'mostly one order'
        when words = 'frequency' and effect < 0
        then 'few orders'
        when words = 'frequency' and median >= 5
        then degree || 'frequent buyers'
        when words = 'frequency'
        then 'repeat buyers'
        when words = 'monetary'
        then degree || direction || 'spend'
        when is_flag and effect > 0 and mean < 0.5
        then 'more often ' || words
        when is_flag and effect > 0 and words like 'is %'
        then substr(words, 4)
        when is_flag and effect > 0
        then words
        when is_mostly_zero and effect < 0 and words like 'is %'
        then 'not ' || substr(words, 4)
        when is_mostly_zero and effect < 0 and words like 'has %'
        then 'no ' || substr(words, 5)
        when is_mostly_zero and effect < 0
        then 'no ' || words
        when is_flag
        then 'less often ' || words
        when words = 'age'
        then case when effect > 0 then 'older' else 'younger' end
        when is_count
        then case when effect > 0 then 'more ' else 'fewer ' end || words
        else degree || direction || words
    end as phrase,
    case
        words
        when 'recency days'
        then 'about ' || typical || ' days ago'
        when 'frequency'
        then 'about ' || typical || ' orders'
        when 'monetary'
        then 'spend about ' || typical
        else words || ' about ' || typical
    end as detail
from worded
