-- A name from the three traits that most set a cluster apart, or from its figures if none does.
-- Clusters that would share a name add the typical value on which they differ most.
with
    traits as (
        select
            *,
            bool_or(is_notable) over (partition by clustering, algorithm, cluster_id) as stands_out,
            row_number() over (
                partition by clustering, algorithm, cluster_id
                -- Rounding keeps the order of a sum from reordering equal traits.
                order by is_notable desc, detail is null, round(abs(effect), 6) desc, position
            ) as place
        from
            (
                select *
                from {{ ref("int_seg__number_traits") }}
                union all
                select *
                from {{ ref("int_seg__text_traits") }}
            ) as all_traits
    ),

    -- In the features' order, so that the same traits always make the same name.
    chosen as (
        select
            clustering,
            algorithm,
            cluster_id,
            case when is_notable then phrase when not stands_out then detail end as phrase,
            row_number() over (
                partition by clustering, algorithm, cluster_id order by position
            ) as turn
        from traits
        where place <= 3
    ),

    plain as (
        select
            clustering,
            algorithm,
            cluster_id,
            coalesce(
                nullif(
                    concat_ws(
                        ', '
                        {% for turn in [1, 2, 3] %}
                            , max(case when turn = {{ turn }} then phrase end)
                        {% endfor %}
                    ),
                    ''
                ),
                'cluster ' || cluster_id
            )
            || case when cluster_id = -1 then ' (scattered)' else '' end as name
        from chosen
        group by clustering, algorithm, cluster_id
    ),

    spreads as (
        select
            plain.*,
            traits.position,
            case when not contains(plain.name, traits.detail) then traits.detail end as detail,
            count(*) over twins as twin_count,
            max(traits.effect) over twins - min(traits.effect) over twins as spread
        from plain
        inner join traits using (clustering, algorithm, cluster_id)
        window twins as (partition by clustering, algorithm, plain.name, traits.position)
    ),

    details as (
        select
            *,
            row_number() over (
                partition by clustering, algorithm, cluster_id
                order by detail is null, round(spread, 6) desc, position
            ) as place
        from spreads
    )

select
    clustering,
    algorithm,
    cluster_id,
    name || case
        when twin_count > 1 and detail is not null then ' (' || detail || ')' else ''
    end as name
from details
where place = 1
