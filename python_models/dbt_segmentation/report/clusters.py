"""Each algorithm's clusters: how large they are and who is in them."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from dbt_segmentation.report import charts, privacy, style, text
from dbt_segmentation.report.clustering import Clustering, Group, Result, cluster_label
from dbt_segmentation.report.page import Block, Chart, Figure, Fold, Key, Notice, Section, Table
from dbt_segmentation.report.scatters import Cloud, scatter_charts
from dbt_segmentation.report.warehouse import Row

_MOST_LISTED = 50
_MOST_VALUES = 21
_LEAST_FOR_A_SHAPE = 20


def clusters_section(cloud: Cloud) -> Section:
    clustering = cloud.clustering
    blocks: list[Block] = [
        _result(cloud, result, is_open=place == 0)
        for place, result in enumerate(clustering.results)
    ]
    blocks += [
        Notice(f"The method {row.algorithm} found no clusters.", row.note or "")
        for row in clustering.failures
    ]
    introduction = (
        "Groups of similar customers, found in the data and named for what sets them apart."
    )
    if any(result.evaluation.is_frozen for result in clustering.results):
        introduction += " The model is frozen: it labels today's customers from an earlier fit."
    return Section(f"Clusters: {clustering.name}", introduction, blocks)


def _result(cloud: Cloud, result: Result, is_open: bool) -> Fold:
    clustering, evaluation = cloud.clustering, result.evaluation
    # Cards sit in pairs, and the two scatters belong side by side.
    rates, boxes = _rates(clustering, result), _boxes(clustering, result)
    blocks = [
        Notice("Read with care.", evaluation.note) if evaluation.note else None,
        *_sizes(result),
        _importance(clustering, result),
        rates or boxes,
        *scatter_charts(cloud, result),
        boxes if rates else None,
        _breakdowns(clustering, result),
        _histograms(cloud, result),
        _silhouettes(cloud, result),
        _listing(result),
    ]
    summary = (
        f"{evaluation.cluster_count} {'cluster' if evaluation.cluster_count == 1 else 'clusters'}"
    )
    if evaluation.noise_share:
        summary += f", with {text.percent(evaluation.noise_share)} of customers in none (noise)"
    return Fold(f"Method: {result.algorithm}", summary, blocks, is_open)


def _sizes(result: Result) -> list[Chart]:
    names, colours = [key.label for key in result.legend], [key.colour for key in result.legend]
    views = {}
    for what in ("customers", "revenue"):
        column = "customer_share" if what == "customers" else "revenue_share"
        shares = [group.total(column) for group in result.groups]
        if None not in shares:
            series = (f"of {what}", shares, {"color": colours})
            views[f"Share of {what}"] = charts.share_bars(names, [series])
    counts = [group.total("customer_count") for group in result.groups]
    tiles = charts.treemap(
        names, counts, {"colors": colours}, [group.short_name for group in result.groups]
    )
    return [
        Chart("Cluster sizes", "", views),
        Chart("Clusters by size", "", {"": tiles}),
    ]


def _listing(result: Result) -> Table:
    listed = [(group.key.colour, row) for group in result.groups for row in group.clusters]
    rows: list[dict[str, str | Key]] = [
        {
            "Cluster": Key(cluster_label(row), colour),
            "Customers": text.number(row.customer_count),
            "Share": text.percent(row.customer_share),
            **({} if row.revenue is None else {"Revenue": text.number(row.revenue)}),
            "Silhouette": text.fixed(row.silhouette),
        }
        for colour, row in sorted(listed, key=lambda pair: -pair[1].customer_count)[:_MOST_LISTED]
    ]
    is_cut = len(listed) > _MOST_LISTED
    caption = f"The {_MOST_LISTED} largest. The table seg_clusters has them all." if is_cut else ""
    return Table("The clusters in figures", caption, rows)


def _importance(clustering: Clustering, result: Result) -> Chart:
    groups = result.unfolded
    ratios = {
        row.title: [
            getattr(result.profiles.get((group.ids[0], row.feature)), "relative_importance", None)
            for group in groups
        ]
        for row in clustering.numbers
        # A ratio to the overall mean says nothing of a column that is centred on zero or negative.
        if row.mean > max(0, -row.min / 100) and not _is_flag(row)
    }
    weights = {
        title: sum(
            group.total("customer_share") * abs(ratio - 1)
            for group, ratio in zip(groups, row, strict=True)
            if ratio is not None
        )
        for title, row in ratios.items()
    }
    views = {
        view: charts.heat_map(
            titles,
            [group.short_name for group in groups],
            [ratios[title] for title in titles],
            lambda ratio: f"{ratio:.{2 if ratio < 10 else 0}f}\N{MULTIPLICATION SIGN}",
            shade=lambda ratio: math.log2(max(ratio, 0.25)),
            limit=2,
            titles=("", "Cluster"),
            legend=[group.key for group in groups],
        )
        for view, titles in charts.short_and_full(weights).items()
    }
    caption = "Relative importance: the cluster's mean over everyone's. Orange is more, blue less."
    return Chart("What sets each cluster apart", caption, views)


def _shares(result: Result, feature: Row, values: Sequence[str | None]) -> list[float]:
    """The share of each group that has one of the values."""
    counts = result.breakdown[feature.feature]
    return [
        sum(counts[value, id_] for value in values for id_ in group.ids)
        / group.total("customer_count")
        for group in result.groups
    ]


def _is_flag(feature: Row) -> bool:
    return not feature.is_feature and (feature.min, feature.max) == (0, 1)


def _rates(clustering: Clustering, result: Result) -> Chart:
    """Described columns of 0 and 1, such as the response to a campaign."""
    flags = [
        row for row in clustering.features if _is_flag(row) and row.feature in result.breakdown
    ]
    rates = {row.title: _shares(result, row, ["1"]) for row in flags}
    views = {}
    if len(flags) > 1:
        views["Side by side"] = _share_grid(result, list(rates), list(rates.values()))
    marker = {"color": [key.colour for key in result.legend]}
    for title, shares in rates.items():
        names = [key.label for key in result.legend]
        views[title] = charts.share_bars(names, [(f"have {title}", shares, marker)])
    caption = "The share of each cluster with a yes. These columns did not shape the clusters."
    return Chart("Responses and other yes-or-no columns", caption, views)


def _breakdowns(clustering: Clustering, result: Result) -> Chart:
    views = {}
    for feature in sorted(clustering.features, key=lambda row: (not row.is_text, row.is_feature)):
        totals: Counter[str | None] = Counter()
        for (value, _), count in result.breakdown.get(feature.feature, {}).items():
            totals[value] += count
        values = [value for value, _ in totals.most_common() if value and value != privacy.HIDDEN]
        if not values or _is_flag(feature):
            continue
        values = values[:_MOST_VALUES] if feature.is_text else sorted(values, key=int)
        rows: dict[str, list[str | None]] = {value: [value] for value in values}
        rows[privacy.HIDDEN] = [value for value in totals if value and value not in rows]
        rows["(missing)"] = [value for value in totals if not value]
        shares = {name: _shares(result, feature, held) for name, held in rows.items() if held}
        views[feature.title] = _share_grid(result, list(shares), list(shares.values()))
    return Chart("Who is in each cluster", "Each column adds up to its whole cluster.", views)


def _share_grid(result: Result, names: Sequence[str], shares: Sequence[Sequence[float]]) -> Figure:
    return charts.heat_map(
        names,
        [group.short_name for group in result.groups],
        [[share or None for share in row] for row in shares],
        text.percent,
        titles=("", "Cluster"),
        legend=result.legend,
    )


def _boxes(clustering: Clustering, result: Result) -> Chart:
    views = {}
    for feature in clustering.numbers:
        spreads = [
            (group.key, profile)
            for group in result.unfolded
            if (profile := result.profiles.get((group.ids[0], feature.feature)))
            and profile.value_count
        ]
        if spreads and not _is_flag(feature):
            views[feature.title] = charts.boxes(clustering.scale(feature), spreads)
    caption = "A box holds the middle half of a cluster. Its whiskers reach the extremes."
    return Chart("Spread within each cluster", caption, views)


def _by_group(
    clustering: Clustering, result: Result, values: Sequence[float | None]
) -> list[tuple[Group, list[float]]]:
    """The sample's values in each group."""
    places = result.places
    split: list[list[float]] = [[] for _ in result.groups]
    for id_, value in zip(clustering.labels[result.algorithm], values, strict=False):
        if value is not None and id_ is not None:
            split[places[id_]].append(value)
    return [(group, held) for group, held in zip(result.groups, split, strict=True) if held]


def _histograms(cloud: Cloud, result: Result) -> Chart:
    clustering, views = cloud.clustering, {}
    for feature in filter(lambda row: row.is_feature, clustering.numbers):
        scale = clustering.scale(feature)
        edges = scale.edges()
        traces, legend = [], []
        for group, values in _by_group(clustering, result, clustering.values[feature.feature]):
            if len(values) >= _LEAST_FOR_A_SHAPE:
                shares = (np.histogram(values, edges)[0] / len(values)).round(3).tolist()
                legend.append(group.key)
                traces.append(
                    {
                        "mode": "lines",
                        "x": [round(scale.place(edge), 4) for edge in edges],
                        "y": [*shares, shares[-1]],
                        "line": {"shape": "hv", "color": group.key.colour, "width": 2},
                        "fill": "tozeroy",
                        "fillcolor": group.key.colour + "1f",
                        "hoverinfo": "skip",
                    }
                )
        layout = {
            "xaxis": scale.axis(),
            "yaxis": charts.titled("Share of cluster", tickformat=".0%"),
        }
        if traces:
            views[feature.title] = Figure(traces, layout, 300, legend=legend)
    caption = f"Clusters with under {_LEAST_FOR_A_SHAPE} customers here are not drawn."
    return Chart("Histograms by cluster", cloud.sample_note(most=None) + caption, views)


def _silhouettes(cloud: Cloud, result: Result) -> Chart | None:
    clustering, mean = cloud.clustering, result.evaluation.silhouette
    split = _by_group(clustering, result, clustering.silhouettes[result.algorithm])
    if not split or mean is None:
        return None
    gap, start, traces = 0.02 * sum(len(values) for _, values in split), 0.0, []
    for group, values in split:
        steps = np.linspace(0, 1, 61)
        traces.append(
            {
                "mode": "lines",
                "x": np.quantile(values, 1 - steps).round(3).tolist(),
                "y": (start + steps * len(values)).round(1).tolist(),
                "fill": "tozerox",
                "fillcolor": group.key.colour,
                "line": {"width": 0},
                "hoverinfo": "skip",
            }
        )
        start += len(values) + gap
    line = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "x0": mean, "x1": mean}
    layout = {
        "xaxis": charts.titled("Silhouette"),
        "yaxis": {"visible": False, "autorange": "reversed"},
        "shapes": [line | {"line": {"color": style.INK, "width": 1, "dash": "dot"}}],
    }
    caption = (
        f"{cloud.sample_note(most=None)}Near 1, a customer is well inside the cluster; below 0, "
        f"nearer another. The dotted line is the mean, {text.fixed(mean)}."
    )
    figure = Figure(traces, layout, 300, legend=[group.key for group, _ in split])
    return Chart("How well customers fit", caption, {"": figure})
