"""Recency, frequency and monetary value, and how they became scores."""

import math
from collections.abc import Mapping, Sequence

from dbt_segmentation.report import figures, pictures, style, text
from dbt_segmentation.report.page import Block, Cell, Chart, Figure, Fold, Grid, Key, Spec
from dbt_segmentation.report.scales import Scale
from dbt_segmentation.report.warehouse import Row, Warehouse

_COLUMNS = {"recency": "recency_days", "frequency": "frequency", "monetary": "monetary"}
_MOST_OUTLIERS = 100


def scores_fold(warehouse: Warehouse) -> Fold | None:
    if not warehouse.segments:
        return None
    # Each score group has cut-offs of its own, and they are drawn with the groups.
    cutoffs = warehouse.rows("from seg_rfm_cutoffs where score_group is null order by min_value")
    distributions, by_segment = {}, {}
    for metric, title in _titles(warehouse).items():
        spreads = _spreads(warehouse, _COLUMNS[metric])
        whole = spreads[None]
        # A long tail would squeeze most customers into the first bar.
        is_log = whole.max - whole.min > 10 * max(1, whole.upper_quartile - whole.min)
        scale = Scale(title, whole.min, whole.max, is_log, metric != "monetary").widened()
        limits = [row.max_value for row in cutoffs if row.metric == metric][:-1]
        distributions[title] = _distribution(warehouse, _COLUMNS[metric], scale, whole, limits)
        by_segment[title] = pictures.boxes(
            scale,
            [(Key(row.segment, style.SOFT), spreads[row.segment]) for row in warehouse.segments],
        )
    blocks: list[Block] = [
        _grid(warehouse),
        Chart(
            "Distributions and cut-offs",
            ("Dotted lines divide the scores. " if cutoffs else "")
            + f"Outliers are scored like everyone else; up to {_MOST_OUTLIERS} of them are drawn.",
            distributions,
        ),
        Chart(
            "Spread within each segment",
            "A box holds the middle half of a segment. The line and the figure are its median.",
            by_segment,
        ),
        cutoff_chart(warehouse, {"": cutoffs}) if cutoffs else None,
    ]
    return Fold("Behind the scores", "distributions and cut-offs", blocks)


def _titles(warehouse: Warehouse) -> dict[str, str]:
    titles = "Days since the last purchase", warehouse.frequency_title, "Spend"
    return dict(zip(_COLUMNS, titles, strict=True))


def _spreads(warehouse: Warehouse, column: str) -> dict[str | None, Row]:
    """The five-number summary of each segment, and under None that of all customers."""
    rows = warehouse.rows(
        f"""
        select
            segment, ends[1] as min, ends[2] as lower_quartile, ends[3] as median,
            ends[4] as upper_quartile, ends[5] as max
        from (
            select segment, quantile_cont({column}::double, [0, 0.25, 0.5, 0.75, 1]) as ends
            from seg_rfm_customers
            group by rollup (segment)
        )
        """
    )
    return {row.segment: row for row in rows}


def _distribution(
    warehouse: Warehouse, column: str, scale: Scale, spread: Row, limits: Sequence[float]
) -> Figure:
    inner_edges = scale.edges()[1:-1].tolist()
    (bins,) = warehouse.rows(
        f"""
        select map_values(histogram({column}::double, $edges::double[])) as counts
        from seg_rfm_customers
        """,
        edges=[*inner_edges, math.inf],
    )
    traces = [figures.histogram(scale, bins.counts, style.SOFT)]
    ends = {
        "lowerfence": spread.min,
        "q1": spread.lower_quartile,
        "median": spread.median,
        "q3": spread.upper_quartile,
        "upperfence": spread.max,
    }
    box: Spec = {name: [scale.place(scale.rounded(end))] for name, end in ends.items()}
    box |= {"type": "box", "orientation": "h", "y": [0], "hoverinfo": "skip"}
    above = [box | {"line": {"color": style.ACCENT, "width": 1.5}}]
    if outliers := _outliers(warehouse, column):
        above.append(
            {
                "mode": "markers",
                "x": list(map(scale.place, outliers)),
                "y": [0] * len(outliers),
                "marker": {"color": style.WARM, "size": 5, "opacity": 0.6},
                **figures.hover([f"Outlier: {text.number(value)}" for value in outliers]),
            }
        )
    places = [scale.place(scale.rounded(limit) + 0.5 * scale.is_whole) for limit in limits]
    layout = {
        "xaxis": scale.axis(),
        "yaxis": figures.titled("Customers", domain=[0, 0.82]),
        "yaxis2": {"domain": [0.85, 1], "visible": False},
        "shapes": [figures.dotted_line("x", place) for place in places],
    }
    legend = [Key("Outliers", style.WARM)] if outliers else []
    return Figure(traces + [trace | {"yaxis": "y2"} for trace in above], layout, 300, legend=legend)


def _outliers(warehouse: Warehouse, column: str) -> list[float]:
    """Values of flagged customers that lie beyond all unflagged ones, evenly thinned.

    The flag does not say which metric set it, and a big spender's recency is not an outlier.
    """
    if column == "frequency":
        return []
    steps = [step / (_MOST_OUTLIERS - 1) for step in range(_MOST_OUTLIERS)]
    rows = warehouse.rows(
        f"""
        with usual as (
            select min({column}) as low, max({column}) as high
            from seg_rfm_customers where not is_outlier
        )
        select unnest(quantile_disc({column}, {steps})) as value
        from seg_rfm_customers, usual
        where is_outlier and {column} not between low and high
        """
    )
    return sorted({text.rounded(row.value) for row in rows})


def _grid(warehouse: Warehouse) -> Chart:
    cells = warehouse.rows(
        """
        select recency_score, frequency_score, count(*) as customers, avg(monetary) as spend
        from seg_rfm_customers group by all
        """
    )
    levels = range(1, max(max(row.recency_score, row.frequency_score) for row in cells) + 1)
    views = {}
    for title, column, show in (
        ("Customers", "customers", text.count),
        ("Mean spend", "spend", text.number),
    ):
        values = {(row.frequency_score, row.recency_score): getattr(row, column) for row in cells}
        views[title] = pictures.heat_map(
            "Recency score",
            [f"Frequency {level}" for level in reversed(levels)],
            [str(level) for level in levels],
            [[values.get((often, lately)) for lately in levels] for often in reversed(levels)],
            show,
            shade=lambda value: math.sqrt(max(0, value)),
        )
    caption = "The top right bought lately and often. The top left used to buy often, and stopped."
    return Chart("Recency by frequency", caption, views)


def cutoff_chart(warehouse: Warehouse, cutoffs: Mapping[str, Sequence[Row]]) -> Chart:
    """A view for each set of rows of seg_rfm_cutoffs."""
    titles, views = _titles(warehouse), {}
    for view, rows in cutoffs.items():
        ranges = {
            (row.metric, row.score): dict.fromkeys(map(text.number, (row.min_value, row.max_value)))
            for row in rows
        }
        cells = [
            (
                str(score),
                [Cell(" to ".join(ranges.get((each, score), text.MISSING))) for each in titles],
            )
            for score in sorted({row.score for row in rows}, reverse=True)
        ]
        views[view] = Grid("Score", list(titles.values()), cells)
    caption = "The values that customers with the score have. seg_rfm_cutoffs has them unrounded."
    return Chart("What each score means", caption, views)
