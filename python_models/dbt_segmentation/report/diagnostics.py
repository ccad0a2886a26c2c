"""How a clustering was prepared and fitted, and how its methods compare."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from dbt_segmentation.report import figures, pictures, style, text
from dbt_segmentation.report.clustering import Clustering, Result
from dbt_segmentation.report.page import Chart, Figure, Fold, Spec, Table
from dbt_segmentation.report.scatters import Cloud, pair_plot
from dbt_segmentation.report.warehouse import Row

_MOST_ROWS = 40
_MOST_COMPONENTS = 10


def diagnostics_fold(cloud: Cloud) -> Fold:
    clustering = cloud.clustering
    blocks = [
        _comparison(clustering.results),
        *_selection(clustering),
        _dendrogram(clustering),
        _distributions(cloud),
        *_components(clustering),
        _correlations(clustering),
        pair_plot(cloud),
        _features(clustering),
    ]
    return Fold(f"Behind the clusters: {clustering.name}", "how they were found", blocks)


def _comparison(results: Sequence[Result]) -> Table:
    rows = []
    for result in results:
        row = result.evaluation
        parameters = [
            f"{name.replace('_', ' ')}: {value if isinstance(value, str) else text.number(value)}"
            for name, value in json.loads(row.parameters or "{}").items()
            if isinstance(value, str | int | float)
        ]
        rows.append(
            {
                "Method": result.algorithm,
                "Clusters": text.count(row.cluster_count),
                "Noise": text.percent(row.noise_share),
                "Silhouette": text.fixed(row.silhouette),
                "Davies-Bouldin": text.fixed(row.davies_bouldin),
                "Calinski-Harabasz": text.number(row.calinski_harabasz),
                "Stability": text.fixed(row.stability),
                "Parameters": ", ".join(parameters),
                "Note": row.note or "",
            }
        )
    estimates = (result.evaluation.estimated or "" for result in results)
    caption = "Higher is better, except for Davies-Bouldin. Noise is left out of the measures."
    caption = " ".join([caption, *dict.fromkeys(estimates)])
    return Table("The methods side by side", caption, rows, ["Parameters", "Note"])


def _selection(clustering: Clustering) -> list[Chart]:
    tried = clustering.table("seg_cluster_selection", "k")
    if len(tried) < 2:
        return []

    def curve(column: str) -> dict[str, Figure]:
        rows = [row for row in tried if getattr(row, column) is not None]
        if not rows:
            return {}
        heights = [text.rounded(getattr(row, column)) for row in rows]
        trace = {
            "mode": "lines+markers+text",
            "x": [row.k for row in rows],
            "y": heights,
            "text": [f"k = {row.k}" if row.is_chosen else "" for row in rows],
            "textposition": "top right",
            "cliponaxis": False,
            "line": {"color": style.ACCENT},
            "marker": {
                "color": [style.WARM if row.is_chosen else style.ACCENT for row in rows],
                "size": [13 if row.is_chosen else 7 for row in rows],
                "opacity": 1,
            },
            **figures.hover([f"k = {row.k}: {text.number(getattr(row, column))}" for row in rows]),
        }
        xaxis = figures.titled("Clusters (k)", dtick=1 + len(rows) // 15)
        yaxis = figures.titled(column.capitalize(), rangemode="tozero")
        layout: Spec = {"xaxis": xaxis, "yaxis": yaxis}
        if column == "inertia":
            ends = {"x0": rows[0].k, "y0": heights[0], "x1": rows[-1].k, "y1": heights[-1]}
            layout["shapes"] = [{"type": "line", "line": figures.DOTTED, **ends}]
        return {"": Figure([trace], layout, 280)}

    reason = " ".join(row.reason for row in tried if row.reason)
    estimated = " Estimated." if any(row.is_estimated for row in tried) else ""
    return [
        Chart("Choosing k: the elbow", reason + estimated, curve("inertia")),
        Chart("Choosing k: the silhouette", f"Higher is better.{estimated}", curve("silhouette")),
    ]


def _dendrogram(clustering: Clustering) -> Chart | None:
    merges = {row.merge_id: row for row in clustering.table("seg_dendrogram", "merge_id")}
    trees = (each for each in clustering.results if '"linkage"' in each.evaluation.parameters)
    result = next(trees, None)
    if not merges or not result:
        return None
    for merge in merges.values():
        merge.height = text.rounded(merge.height)
    colours = {id_: group.key.colour for group in result.groups for id_ in group.ids}
    leaf_places = count()
    traces: list[Spec] = []

    def draw(merge: Row) -> float:
        """Draws the branches under a merge, and returns where the merge lies."""
        ends = []
        for child_id, size, cluster_id in (
            (merge.left_id, merge.left_size, merge.left_cluster_id),
            (merge.right_id, merge.right_size, merge.right_cluster_id),
        ):
            child = merges.get(child_id)
            place, foot = (draw(child), child.height) if child else (next(leaf_places), 0)
            ends.append((place, foot, size, colours.get(cluster_id, style.MUTED)))
        middle = (ends[0][0] + ends[1][0]) / 2
        traces.extend(
            {
                "mode": "lines",
                "x": [place, place, middle],
                "y": [foot, merge.height, merge.height],
                "line": {"color": colour, "width": 2},
                **figures.hover([f"{size:,} customers"] * 2 + [f"{merge.size:,} customers"]),
            }
            for place, foot, size, colour in ends
        )
        return middle

    draw(merges[1])
    xaxis = {"visible": False, "range": [-1, next(leaf_places)]}
    layout: Spec = {"xaxis": xaxis, "yaxis": figures.titled("Linkage distance")}
    if cut := json.loads(result.evaluation.parameters).get("cut_height"):
        layout["shapes"] = [figures.dotted_line("y", text.rounded(cut))]
    caption = "The top of the tree of merges. The dotted line cuts it into clusters."
    return Chart("Dendrogram", caption, {"": Figure(traces, layout, 300, legend=result.legend)})


def _distributions(cloud: Cloud) -> Chart:
    clustering, views = cloud.clustering, {}
    features = [row for row in clustering.numbers if row.is_feature]
    for feature in sorted(features, key=lambda row: row.transform != "log"):
        values = [value for value in clustering.sample.values[feature.feature] if value is not None]
        stages = [("", False, feature.skewness)]
        if feature.transform == "log":
            stages.append(("2", True, feature.skewness_after))
        traces = []
        layout: Spec = {
            "grid": {"rows": len(stages), "columns": 1, "pattern": "independent", "ygap": 0.4}
        }
        for suffix, is_log, skewness in stages:
            scale = replace(feature.scale, is_log=is_log)
            counts = np.histogram(values, scale.edges())[0].tolist()
            trace = figures.histogram(scale, counts, style.ACCENT if is_log else style.SOFT)
            traces.append(trace | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"})
            stage = "After the log" if is_log else "Before the log" if len(stages) > 1 else "No log"
            title = f"{stage}: skewness {text.fixed(skewness)}"
            layout[f"xaxis{suffix}"] = scale.axis() | figures.titled(title)
            layout[f"yaxis{suffix}"] = figures.titled("Customers")
        views[feature.title] = Figure(traces, layout, 340)
    title, caption = "Feature distributions", "No feature was logged."
    if any(row.transform == "log" for row in features):
        title = "Features before and after the log"
        caption = "The log keeps a few huge values from deciding the clusters."
    return Chart(title, cloud.sample_note(most=None) + caption, views)


def _components(clustering: Clustering) -> list[Chart]:
    rows = [
        row
        for row in clustering.table("seg_pca", "component, feature")
        if row.component <= _MOST_COMPONENTS
    ]
    if not rows:
        return []
    ratios = {row.component: row.explained_variance_ratio for row in rows}
    variance = pictures.bars([f"Component {each}" for each in ratios], {"": list(ratios.values())})
    # A text feature has a loading for each of its values.
    allowed = {row.feature: row.title for row in clustering.numbers}
    for column, counts in clustering.results[0].breakdown.items():
        for value, _ in counts:
            name = f"{column} = {value}"
            allowed[name] = name
    loadings = {(row.feature, row.component): row.loading for row in rows if row.feature in allowed}
    weights = {
        name: max(abs(loadings[name, component]) for component in ratios) for name, _ in loadings
    }
    views = {
        view: pictures.heat_map(
            "Component",
            [allowed[name] for name in names],
            list(map(str, ratios)),
            [[loadings[name, component] for component in ratios] for name in names],
            text.fixed,
            limit=max(weights.values()),
        )
        for view, names in pictures.short_and_full(weights).items()
    }
    together = f"Together they hold {text.percent(min(1, sum(ratios.values())))} of the variance."
    return [
        Chart("Principal components", together, {"": variance}),
        Chart("Loadings", "How much each feature weighs in each component.", views),
    ]


def _correlations(clustering: Clustering) -> Chart | None:
    pairs = {
        (row.feature_a, row.feature_b): row.correlation
        for row in clustering.table("seg_feature_correlations", "feature_a, feature_b")
    }
    features = clustering.numbers[:_MOST_ROWS]
    if len(features) < 2:
        return None
    names = heads = [row.title for row in features]
    if len(names) > 4:
        heads = [str(place) for place in range(1, len(names) + 1)]
        names = [f"{head} · {name}" for head, name in zip(heads, names, strict=True)]
    grid = pictures.heat_map(
        "",
        names,
        heads[:-1],
        [
            [
                pairs.get((a.feature, b.feature)) if b.position < a.position else None
                for b in features[:-1]
            ]
            for a in features
        ],
        lambda value: text.fixed(value).replace("0.", "."),
        limit=1,
    )
    caption = "Orange columns rise together. With blue, one falls as the other rises."
    if len(features) < len(clustering.numbers):
        caption += f" Only the first {_MOST_ROWS} columns are drawn."
    return Chart("Correlations", caption, {"": grid}, is_wide=len(features) > 8)


def _features(clustering: Clustering) -> Table:
    rows = [
        {
            "Column": row.title,
            "Treatment": ": ".join(filter(None, [row.transform, row.note])),
            "Lowest": row.scale.show(row.min),
            "Median": row.scale.show(row.median),
            "Mean": row.scale.show(row.mean),
            "Highest": row.scale.show(row.max),
            "Missing": text.count(row.missing_count),
            "Outliers": text.count(row.outlier_count),
        }
        for row in clustering.features
    ]
    caption = "Customers with a missing value or an outlier are not fitted, but get a cluster."
    if clustering.id_columns:
        caption += (
            f" Withheld, since they repeat the id: {', '.join(sorted(clustering.id_columns))}."
        )
    return Table("The columns", caption, rows, ["Treatment"])
