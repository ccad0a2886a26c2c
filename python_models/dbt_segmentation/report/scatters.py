"""Scatters of sampled customers.

The page holds each column of points once. A trace names a column and a group, and the page's
script picks the values, so a further view costs bytes and not another copy of the sample.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from dbt_segmentation.report import figures, privacy, style, text
from dbt_segmentation.report.clustering import Clustering, Result
from dbt_segmentation.report.page import Chart, Figure, Key, Spec
from dbt_segmentation.report.warehouse import Row

_MOST_POINTS = 2500
_MOST_PAIR_POINTS = 800
_MOST_AXES = 4
_MOST_COLOUR_VALUES = 12
_MOST_COLOUR_COLUMNS = 12


@dataclass(frozen=True)
class Axis:
    title: str
    layout: Spec
    # The columns of positions on the axis, and of values to show on hovering.
    places: str
    values: str
    # By algorithm and cluster.
    centroids: dict[tuple[str, int], float]


@dataclass(frozen=True)
class Cloud:
    """A clustering's points, and the columns of them that the page needs."""

    clustering: Clustering
    real: list[Axis] = field(default_factory=list)
    projected: list[Axis] = field(default_factory=list)
    columns: Spec = field(default_factory=dict)

    @classmethod
    def of(cls, clustering: Clustering) -> "Cloud":
        cloud = cls(clustering)
        if clustering.results:
            cloud.real.extend(map(cloud._real_axis, _most_telling(clustering)))
            cloud.projected.extend(cloud._projected_axes())
        return cloud

    def add(self, name: str, values: Sequence[Any]) -> str:
        key = f"{len(self.clustering.name)}:{self.clustering.name}:{name}"
        self.columns[key] = [
            int(value) if value is not None and value % 1 == 0 and abs(value) < 1e15 else value
            for value in values[:_MOST_POINTS]
        ]
        return key

    def add_groups(self, result: Result) -> str:
        places = result.places
        labels = self.clustering.sample.labels[result.algorithm]
        return self.add(f"groups {result.algorithm}", [places.get(id_) for id_ in labels])

    def sample_note(self, most: int | None = _MOST_POINTS) -> str:
        size = len(self.clustering.sample.labels[self.clustering.results[0].algorithm][:most])
        is_all = size == self.clustering.results[0].evaluation.customer_count
        return "" if is_all else f"A sample of {size:,} customers. "

    def _real_axis(self, feature: Row) -> Axis:
        scale = feature.scale
        values = self.clustering.sample.values[feature.feature]
        places = shown = self.add(f"values {feature.position}", values)
        if scale.is_log:
            logged = [value and round(scale.place(value), 3) for value in values]
            places = self.add(f"places {feature.position}", logged)
        means = {
            (result.algorithm, id_): scale.place(scale.rounded(row.mean))
            for result in self.clustering.results
            for (id_, name), row in result.profiles.items()
            if name == feature.feature and row.mean is not None
        }
        return Axis(feature.title, scale.axis(), places, shown, means)

    def _projected_axes(self) -> list[Axis]:
        """The stored plot positions, unless they are only the features, rescaled."""
        centroids = self.clustering.table("seg_cluster_centroids", "cluster_id")
        is_pca = self.clustering.table("seg_pca", "component") or any(
            len(row.coordinates) > 3 for row in centroids
        )
        if not is_pca and len(self.real) >= len(self.clustering.sample.positions):
            return []
        axes = []
        for number, (axis, values) in enumerate(self.clustering.sample.positions.items(), start=1):
            title = f"{'Component' if is_pca else 'Coordinate'} {number}"
            column = self.add(axis, values)
            centres = {
                (row.algorithm, row.cluster_id): text.rounded(getattr(row, axis) or 0)
                for row in centroids
            }
            axes.append(Axis(title, figures.titled(title), column, column, centres))
        return axes


def _most_telling(clustering: Clustering) -> list[Row]:
    """The features on which the leading result's clusters differ most, continuous ones first."""
    profiles = clustering.results[0].profiles.values()

    def rank(feature: Row) -> tuple[bool, float]:
        between = sum(
            row.value_count * ((row.mean - feature.mean) / feature.deviation) ** 2
            for row in profiles
            if row.feature == feature.feature and row.value_count
        )
        return len(set(clustering.sample.values[feature.feature])) <= 20, -between

    telling = sorted((row for row in clustering.numbers if row.is_feature), key=rank)[:_MOST_AXES]
    # The first two make the opening scatter, where a column of few values would draw stripes.
    return sorted(telling, key=lambda row: -len(set(clustering.sample.values[row.feature])))


def _points(
    axes: Sequence[Axis], groups: str, legend: Sequence[Key], size: float, most: int = _MOST_POINTS
) -> list[Spec]:
    # Names travel as data, since Plotly would expand a %{...} in the template itself.
    carriers = ("customdata", "text", "hovertext")[: len(axes)]
    lines = [f"%{{meta[{place}]}}: %{{{name}}}" for place, name in enumerate(carriers, start=1)]
    return [
        {
            "type": "scatter3d" if len(axes) == 3 else "scatter",
            "mode": "markers",
            "marker": {"color": key.colour, "size": size, "opacity": 0.65},
            "meta": [
                text.wrapped(key.label, 40, 3),
                *(text.wrapped(axis.title, 30, 2) for axis in axes),
            ],
            "hovertemplate": "<br>".join(["%{meta[0]}", *lines]) + "<extra></extra>",
            "pick": {
                "by": groups,
                "group": place,
                "most": most,
                "columns": {
                    **{name: axis.places for name, axis in zip("xyz", axes, strict=False)},
                    **{name: axis.values for name, axis in zip(carriers, axes, strict=True)},
                },
            },
        }
        for place, key in enumerate(legend)
    ]


def _centroids(axes: Sequence[Axis], result: Result) -> Spec:
    groups = [
        group
        for group in result.unfolded
        if group.ids[0] > 0 and all((result.algorithm, group.ids[0]) in a.centroids for a in axes)
    ]
    is_solid = len(axes) == 3
    return {
        "type": "scatter3d" if is_solid else "scatter",
        "mode": "markers+text",
        "text": [group.short_name for group in groups],
        "textposition": "top center",
        "textfont": {"size": 14, "weight": 700} | ({} if is_solid else {"shadow": "auto"}),
        "marker": {
            "symbol": "diamond",
            "size": 8 if is_solid else 13,
            "color": [group.key.colour for group in groups],
            "line": {"color": style.INK, "width": 2},
        },
        **figures.hover([f"Centroid of {group.key.label}" for group in groups]),
        **{
            name: [axis.centroids[result.algorithm, group.ids[0]] for group in groups]
            for name, axis in zip("xyz", axes, strict=False)
        },
    }


def _in_scene(axis: Spec) -> Spec:
    return axis | style.SCENE_AXIS | {"title": axis["title"] | {"font": {"size": 11}}}


def scatter_charts(cloud: Cloud, result: Result) -> list[Chart]:
    groups = cloud.add_groups(result)

    def figure(axes: Sequence[Axis]) -> Figure:
        traces = _points(axes, groups, result.legend, 2 if len(axes) == 3 else 5)
        layout: Spec = {f"{n}axis": axis.layout for n, axis in zip("xyz", axes, strict=False)}
        if len(axes) == 3:
            layout = {
                "scene": {name: _in_scene(axis) for name, axis in layout.items()} | style.SCENE,
                "margin": dict.fromkeys("tlrb", 0),
            }
        return Figure([*traces, _centroids(axes, result)], layout, 420, legend=result.legend)

    solid = {
        name: figure(axes[:3])
        for name, axes in (("Components", cloud.projected), ("Real units", cloud.real))
        if len(axes) >= 3
    }
    flat = {
        f"{pair[1].title} against {pair[0].title}": figure(pair)
        for axes in (cloud.real, cloud.projected)
        for pair in combinations(axes, 2)
    }
    note = f"{cloud.sample_note()}Diamonds are centroids"
    return [
        Chart("In two dimensions", f"{note}: in real units, the cluster's mean.", flat),
        Chart("In three dimensions", f"{note}. Drag to turn.", solid),
    ]


def pair_plot(cloud: Cloud) -> Chart | None:
    if len(cloud.real) < 2:
        return None
    clustering = cloud.clustering
    colourings = {
        f"By {result.algorithm} cluster": (cloud.add_groups(result), result.legend)
        for result in clustering.results
    }
    described = [row for row in clustering.features if not row.is_feature]
    offered = [(row, values) for row in described if (values := _colour_values(clustering, row))]
    for feature, values in offered[:_MOST_COLOUR_COLUMNS]:
        colourings[f"By {feature.title}"] = _colour_by(cloud, feature, values)
    views = {name: _pairs(cloud.real, *colouring) for name, colouring in colourings.items()}
    is_cut = sum(row.is_feature for row in clustering.numbers) > len(cloud.real)
    caption = "These features are among those that best tell the clusters apart." if is_cut else ""
    note = cloud.sample_note(_MOST_PAIR_POINTS)
    return Chart("Features in pairs", note + caption, views, is_wide=True)


def _colour_values(clustering: Clustering, feature: Row) -> list[str]:
    """A column's commonest values that may be shown. The breakdown has withheld the rest."""
    commonest = clustering.results[0].value_counts(feature).most_common()
    shown = [value for value, _ in commonest if value is not None and value != privacy.HIDDEN]
    return shown[:_MOST_COLOUR_VALUES]


def _colour_by(cloud: Cloud, feature: Row, values: Sequence[str]) -> tuple[str, list[Key]]:
    places = {value if feature.is_text else float(value): i for i, value in enumerate(values)}
    groups = [
        places.get(value, len(values)) for value in cloud.clustering.sample.values[feature.feature]
    ]
    legend = [Key(value, colour) for value, colour in zip(values, style.PALETTE, strict=False)]
    if len(values) in groups:
        legend.append(Key("(other or missing)", style.NOISE))
    return cloud.add(f"colours {feature.position}", groups), legend


def _pairs(axes: Sequence[Axis], groups: str, legend: Sequence[Key]) -> Figure:
    """The lower triangle of a grid whose columns and rows share their axes."""
    side = len(axes) - 1
    suffixes = ["", *map(str, range(2, side + 1))]
    traces = [
        trace | {"xaxis": f"x{suffixes[column]}", "yaxis": f"y{suffixes[row - 1]}"}
        for column, row in combinations(range(len(axes)), 2)
        for trace in _points([axes[column], axes[row]], groups, legend, 4, _MOST_PAIR_POINTS)
    ]
    layout: Spec = {"grid": {"rows": side, "columns": side, "xgap": 0.08, "ygap": 0.1}}
    for place, suffix in enumerate(suffixes):
        layout[f"xaxis{suffix}"] = axes[place].layout
        layout[f"yaxis{suffix}"] = axes[place + 1].layout
    return Figure(traces, layout, 80 + 210 * side, 160 * side, legend)
