"""Each method's clusters: how large they are, and how to find them again."""

from collections.abc import Sequence

import numpy as np

from dbt_segmentation.report import figures, pictures, profiles, text
from dbt_segmentation.report.clustering import Clustering, Result
from dbt_segmentation.report.colours import Group, cluster_label
from dbt_segmentation.report.page import (
    Block,
    Chart,
    Figure,
    Fold,
    Key,
    Notice,
    Remark,
    Section,
    Table,
)
from dbt_segmentation.report.scatters import Cloud, scatter_charts
from dbt_segmentation.report.warehouse import Row

_MOST_LISTED = 50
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
    rates, boxes = profiles.rates(clustering, result), profiles.boxes(clustering, result)
    blocks = [
        Notice("Read with care.", evaluation.note) if evaluation.note else None,
        _listing(result),
        *_sizes(result),
        profiles.importance(clustering, result),
        rates or boxes,
        *scatter_charts(cloud, result),
        boxes if rates else None,
        profiles.breakdowns(clustering, result),
        _histograms(cloud, result),
        _silhouettes(cloud, result),
    ]
    summary = text.count(evaluation.cluster_count, "cluster")
    if evaluation.noise_share:
        summary += f", with {text.percent(evaluation.noise_share)} of customers in none (noise)"
    return Fold(f"Method: {result.algorithm}", summary, blocks, is_open)


def _sizes(result: Result) -> list[Chart]:
    views = {}
    for title, column in (("customers", "customer_share"), ("revenue", "revenue_share")):
        shares = [group.total(column) for group in result.groups]
        if None not in shares:
            views[f"Share of {title}"] = pictures.bars(result.legend, {"": shares})
    tiles = figures.treemap(
        [key.label for key in result.legend],
        [group.total("customer_count") for group in result.groups],
        {"colors": [key.colour for key in result.legend]},
        [group.short_name for group in result.groups],
    )
    return [Chart("Cluster sizes", "", views), Chart("Clusters by size", "", {"": tiles})]


def _listing(result: Result) -> Table:
    listed = [(group.key.colour, row) for group in result.groups for row in group.clusters]
    largest = sorted(listed, key=lambda pair: -pair[1].customer_count)[:_MOST_LISTED]
    amounts = {
        title: column
        for title, column in (("Revenue", "revenue"), ("Expected revenue", "expected_revenue"))
        if any(getattr(row, column) is not None for _, row in largest)
    }
    rows: list[dict[str, str | Key | Remark]] = [
        {
            "Cluster": Key(cluster_label(row), colour),
            "Rule": _rule(row),
            "Customers": text.count(row.customer_count),
            **{title: text.number(getattr(row, column)) for title, column in amounts.items()},
            "Silhouette": text.fixed(row.silhouette),
        }
        for colour, row in largest
    ]
    caption = "A rule rebuilds its cluster, more or less, in any tool that has the same columns."
    if len(listed) > _MOST_LISTED:
        caption += f" These are the {_MOST_LISTED} largest; seg_clusters has them all."
    return Table("The clusters and their rules", caption, rows, ["Rule"])


def _rule(cluster: Row) -> Remark:
    if not cluster.rule:
        return Remark("", "No short rule finds them.")
    if not cluster.is_rule_public:
        return Remark("", "Withheld, since it could name a customer. It is in seg_clusters.")
    fit = (
        f"Finds {text.percent(cluster.rule_recall)} of the cluster; "
        f"{text.percent(cluster.rule_precision)} of those it picks belong."
    )
    return Remark(cluster.rule, fit, is_code=True)


def _by_group(
    clustering: Clustering, result: Result, values: Sequence[float | None]
) -> list[tuple[Group, list[float]]]:
    """The sample's values in each group."""
    places = result.places
    split: list[list[float]] = [[] for _ in result.groups]
    for id_, value in zip(clustering.sample.labels[result.algorithm], values, strict=False):
        if value is not None and id_ is not None:
            split[places[id_]].append(value)
    return [(group, held) for group, held in zip(result.groups, split, strict=True) if held]


def _histograms(cloud: Cloud, result: Result) -> Chart:
    clustering, views = cloud.clustering, {}
    for feature in filter(lambda row: row.is_feature, clustering.numbers):
        scale = feature.scale
        edges = scale.edges()
        traces, legend = [], []
        for group, values in _by_group(
            clustering, result, clustering.sample.values[feature.feature]
        ):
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
            "yaxis": figures.titled("Share of cluster", tickformat=".0%"),
        }
        if traces:
            views[feature.title] = Figure(traces, layout, 300, legend=legend)
    caption = f"Clusters with under {_LEAST_FOR_A_SHAPE} customers here are not drawn."
    return Chart("Histograms by cluster", cloud.sample_note(most=None) + caption, views)


def _silhouettes(cloud: Cloud, result: Result) -> Chart | None:
    clustering, mean = cloud.clustering, result.evaluation.silhouette
    split = _by_group(clustering, result, clustering.sample.silhouettes[result.algorithm])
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
    layout = {
        "xaxis": figures.titled("Silhouette"),
        "yaxis": {"visible": False, "autorange": "reversed"},
        "shapes": [figures.dotted_line("x", round(mean, 3))],
    }
    caption = (
        f"{cloud.sample_note(most=None)}Near 1, a customer is well inside the cluster; below 0, "
        f"nearer another. The dotted line is the mean, {text.fixed(mean)}."
    )
    figure = Figure(traces, layout, 300, legend=[group.key for group, _ in split])
    return Chart("How well customers fit", caption, {"": figure})
