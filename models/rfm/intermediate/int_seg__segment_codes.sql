-- Every possible code with its segment, so the patterns run over a few codes, not over customers.
with
    patterns as (select * from {{ ref("int_seg__segment_map") }}),

    scores as (
        select *
        from
            (values ({{ range(1, seg_setting("seg_score_levels") + 1) | join("), (") }})) as scores(
                score
            )
    ),

    codes as (
        select recency.score * 100 + frequency.score * 10 + monetary.score as code
        from scores as recency
        cross join scores as frequency
        cross join scores as monetary
    ),

    matches as (
        select
            codes.code,
            patterns.priority,
            patterns.pattern,
            patterns.segment,
            row_number() over (
                partition by codes.code
                order by patterns.priority nulls last, patterns.segment, patterns.pattern
            ) as place
        from codes
        left join patterns on {{ seg_matches_whole(seg_as_text("codes.code"), "patterns.pattern") }}
    )

select code, cast(code as {{ seg_type("string") }}) as rfm_score, priority, pattern, segment
from matches
where place = 1
