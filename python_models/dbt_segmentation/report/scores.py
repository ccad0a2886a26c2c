"""Recency, frequency and monetary value, and how they became scores."""

import math
from collections.abc import Sequence

from dbt_segmentation.report import charts, style, text
from dbt_segmentation.report.page import Chart, Figure, Key, Section, Table
from dbt_segmentation.report.scales import Scale
from dbt_segmentation.report.warehouse import Row, Warehouse

# Each metric's column and title.
_METRICS = {
    "recency": ("recency_days", "Days since the last purchase"),
    "frequency": ("frequency", "Orders"),
    "monetary": ("monetary", "Spend"),
}
_MOST_OUTLIERS = 100


def scores_section(warehouse: Warehouse, segments: Sequence[Row]) -> Section:
    cutoffs = warehouse.rows("from seg_rfm_cutoffs order by metric, min_value")
    distributions, by_segment = {}, {}
    for metric, (column, title) in _METRICS.items():
        spreads = _spreads(warehouse, column)
        whole = spreads[None]
        # A long tail would squeeze most customers into the first bar.
        is_log = whole.max - whole.min > 10 * max(1, whole.upper_quartile - whole.min)
        scale = Scale(title, whole.min, whole.max, is_log, is_whole=metric != "monetary")
        limits = [row.max_value for row in cutoffs if row.metric == metric][:-1]
        distributions[title] = _distribution(warehouse, column, scale, whole, limits)
        by_segment[title] = charts.boxes(
            scale, [(Key(row.segment, style.ACCENT), spreads[row.segment]) for row in segments]
        )
    blocks = [
        _grid(warehouse),
        Chart(
            "Distributions and cut-offs",
            "Dotted lines divide the scores. Outliers are scored like everyone else; "
            f"up to {_MOST_OUTLIERS} of them are drawn.",
            distributions,
        ),
        Chart(
            "Spread within each segment",
            "A box holds the middle half of a segment. Its whiskers reach the extremes.",
            by_segment,
            is_wide=True,
        ),
        _cutoff_table(cutoffs),
    ]
    return Section("Behind the scores", "", blocks)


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
    traces = [charts.histogram(scale, bins.counts, style.SOFT)]
    above = charts.box(scale, 0, Key("All customers", style.ACCENT), spread)
    if outliers := _outliers(warehouse, column):
        above.append(
            {
                "mode": "markers",
                "x": list(map(scale.place, outliers)),
                "y": [0] * len(outliers),
                "marker": {"color": style.WARM, "size": 5, "opacity": 0.6},
                **charts.hover([f"Outlier: {text.number(value)}" for value in outliers]),
            }
        )
    places = [scale.place(limit + 0.5 * scale.is_whole) for limit in limits]
    line = {"type": "line", "yref": "y domain", "y0": 0, "y1": 1}
    stroke = {"color": style.INK, "width": 1, "dash": "dot"}
    layout = {
        "xaxis": scale.axis(),
        "yaxis": charts.titled("Customers", domain=[0, 0.82]),
        "yaxis2": {"domain": [0.85, 1], "visible": False},
        "shapes": [line | {"x0": place, "x1": place, "line": stroke} for place in places],
    }
    legend = [Key("Outliers", style.WARM)] if outliers else []
    return Figure(traces + [trace | {"yaxis": "y2"} for trace in above], layout, 300, legend=legend)


def _outliers(warehouse: Warehouse, column: str) -> list[float]:
    """Values of flagged customers that lie beyond all unflagged ones, evenly thinned.

    The flag does not say which metric set it, and a big spender's recency is not an outlier.
    """
    if column == "frequency":
        return []
    rows = warehouse.rows(
        f"""
        with usual as (
            select min({column}) as low, max({column}) as high
            from seg_rfm_customers where not is_outlier
        )
        select unnest(quantile_disc({column}, $steps)) as value
        from seg_rfm_customers, usual
        where is_outlier and {column} not between low and high
        """.replace("$steps", str([step / (_MOST_OUTLIERS - 1) for step in range(_MOST_OUTLIERS)]))
    )
    return sorted({row.value for row in rows})


def _grid(warehouse: Warehouse) -> Chart:
    cells = warehouse.rows(
        """
        select recency_score, frequency_score, count(*) as customers, avg(monetary) as spend
        from seg_rfm_customers group by all
        """
    )
    levels = range(1, max(max(row.recency_score, row.frequency_score) for row in cells) + 1)
    views = {}
    for title, column in (("Customers", "customers"), ("Mean spend", "spend")):
        values = {(row.frequency_score, row.recency_score): getattr(row, column) for row in cells}
        views[title] = charts.heat_map(
            [str(level) for level in reversed(levels)],
            [str(level) for level in levels],
            [[values.get((often, lately)) for lately in levels] for often in reversed(levels)],
            text.number,
            shade=lambda value: math.sqrt(max(0, value)),
            titles=("Frequency score", "Recency score"),
        )
    caption = "The top right bought lately and often. The top left used to buy often, and stopped."
    return Chart("Recency by frequency", caption, views)


def _cutoff_table(cutoffs: Sequence[Row]) -> Table:
    ranges = {
        (row.metric, row.score): " to ".join(
            dict.fromkeys(map(text.exact, (row.min_value, row.max_value)))
        )
        for row in cutoffs
    }
    rows = [
        {"Score": f"Score {score}"}
        | {
            title: ranges.get((metric, score), text.MISSING)
            for metric, (_, title) in _METRICS.items()
        }
        for score in sorted({row.score for row in cutoffs}, reverse=True)
    ]
    return Table("What each score means", "The values that customers with the score have.", rows)
