{{ seg_view() }}
{% set order = "purchase day" if seg_setting("seg_frequency") == "days" else "order" %}

with
    numbers as (
        select
            clustering,
            algorithm,
            cluster_id,
            features.position,
            features.words,
            case
                when features.is_logged
                then (clusters.log_mean - features.log_mean) / nullif(features.log_deviation, 0)
                else (clusters.mean - features.mean) / nullif(features.deviation, 0)
            end as effect,
            clusters.min,
            clusters.median,
            clusters.max,
            features.median as overall_median,
            -- Three significant digits, but for a year. The nudge rounds halves up on any engine.
            case
                when features.is_whole and features.min >= 1850 and features.max <= 2100
                then clusters.median
                else cast(printf('%.2e', clusters.median * 1.000000001) as double)
            end as rounded,
            features.min = 0 and clusters.median = 0 as is_mostly_zero,
            features.min = 0 and features.max = 1 and features.is_whole as is_flag,
            features.is_whole
            and {{ seg_matches_whole("features.words", "'.*(children|[^su]s)'") }} as is_count
        from {{ ref("int_seg__number_stats") }} as clusters
        inner join
            {{ ref("int_seg__cluster_sizes") }} as sizes using (clustering, algorithm, cluster_id)
        inner join {{ ref("int_seg__fitted_features") }} as features using (clustering, slot)
        where 2 * clusters.value_count > sizes.customer_count
    ),

    figures as (
        select
            *,
            case when abs(effect) >= 1.5 then 'very ' else '' end as degree,
            case when effect > 0 then 'high ' else 'low ' end as direction,
            case when min < max then 'mostly ' else '' end as hedge,
            case
                when abs(rounded) < 1e15 and (abs(rounded) >= 10 or rounded = floor(rounded))
                then cast(cast(round(rounded) as bigint) as string)
                else cast(rounded as string)
            end as typical
        from numbers
        where effect is not null
    ),

    detailed as (
        select
            *,
            case
                when is_mostly_zero and words <> 'recency days'
                then null
                when words = 'recency days'
                then
                    'last bought about '
                    || typical
                    || case when typical = '1' then ' day ago' else ' days ago' end
                when words = 'frequency'
                then
                    'about '
                    || typical
                    || ' {{ order }}'
                    || case when typical = '1' then '' else 's' end
                when words = 'monetary'
                then 'spend about ' || typical
                else words || ' about ' || typical
            end as detail
        from figures
    )

select
    clustering,
    algorithm,
    cluster_id,
    position,
    effect,
    -- A mean that a few members pull away says nothing of the rest.
    (
        abs(effect) >= 0.35
        and (
            effect * (median - overall_median) > 0
            or (is_flag and effect > 0 and median = 1)
            or (is_mostly_zero and effect < 0)
        )
    )
    or (words = 'frequency' and (min = max or abs(effect) >= 0.35)) as is_notable,
    case
        when words = 'recency days' and effect < 0 and median <= 30 and max <= 90
        then 'bought recently'
        when words = 'recency days' and effect > 0 and median >= 270 and min >= 90
        then 'long inactive'
        when words = 'recency days'
        then detail
        when words = 'frequency' and median = 1
        then hedge || 'one {{ order }}'
        when words = 'frequency' and min = max
        then typical || ' {{ order }}s'
        when words = 'frequency' and effect > 0 and median >= 5
        then degree || 'frequent buyers'
        when words = 'frequency' and effect > 0 and median >= 2
        then 'repeat buyers'
        when words = 'frequency' and detail is not null
        then detail
        when words = 'monetary'
        then degree || direction || 'spend'
        when is_mostly_zero and words like 'is %'
        then hedge || 'not ' || substr(words, 4)
        when is_mostly_zero and words like 'has %'
        then hedge || 'no ' || substr(words, 5)
        when is_mostly_zero
        then hedge || 'no ' || words
        when is_flag and words like 'is %'
        then hedge || substr(words, 4)
        when is_flag
        then hedge || words
        when words = 'age'
        then case when effect > 0 then 'older' else 'younger' end
        when words = 'tenure days'
        then case when effect > 0 then 'longer-standing' else 'newer' end
        when is_count
        then case when effect > 0 then 'more ' else 'fewer ' end || words
        else degree || direction || words
    end as phrase,
    detail
from detailed
