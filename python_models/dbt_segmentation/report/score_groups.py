"""The groups within which customers are scored, under `seg_score_by`."""

from dbt_segmentation.report import pictures, privacy, text
from dbt_segmentation.report.page import Chart, Section
from dbt_segmentation.report.scores import cutoff_chart
from dbt_segmentation.report.warehouse import Warehouse

_MOST_GROUPS = 20


def score_groups_section(warehouse: Warehouse) -> Section:
    groups = warehouse.rows(
        f"""
        with groups as (
            select
                score_group,
                count(*) as customer_count,
                median(monetary::double) as spend,
                histogram(segment) as segments
            from seg_rfm_customers
            where score_group is not null
            group by score_group
        )
        select
            *,
            count(*) over () as group_count,
            score_group = $pooled
            or {privacy.is_public("score_group", "customer_count")} as is_public
        from groups
        order by customer_count desc, score_group
        limit {_MOST_GROUPS}
        """,
        pooled=privacy.HIDDEN,
    )
    if not groups:
        return Section("Score groups", "", [])
    names = [
        row.score_group if row.is_public else f"(name withheld, {place})"
        for place, row in enumerate(groups, start=1)
    ]
    sizes = pictures.bars(
        names,
        {"": [row.customer_count for row in groups]},
        text.count,
        [f"median spend {text.number(row.spend)}" for row in groups],
    )
    segments = [row.segment for row in warehouse.segments]
    shares = [
        [row.segments.get(each, 0) / row.customer_count for each in segments] for row in groups
    ]
    cutoffs = {
        name: warehouse.rows(
            "from seg_rfm_cutoffs where score_group = $group", group=row.score_group
        )
        for name, row in zip(names, groups, strict=True)
    }
    introduction = (
        f"Customers are scored against those with the same {warehouse.settings['seg_score_by']}, "
        "so a score stands for other figures in each group."
    )
    if groups[0].group_count > len(groups):
        introduction += f" These are the {len(groups)} largest of {groups[0].group_count:,}."
    blocks = [
        Chart("Customers in each group", "", {"": sizes}),
        cutoff_chart(warehouse, cutoffs),
        Chart(
            "Segments in each group",
            "Each row adds up to its whole group.",
            {"": pictures.heat_map("", names, segments, shares, text.percent)},
            is_wide=True,
        ),
    ]
    return Section("Score groups", introduction, blocks)
