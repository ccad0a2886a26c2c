"""DBSCAN: on a grid in few dimensions, by comparing all pairs in many."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from dbt_segmentation.arrays import NOISE, Floats, Integers, Mask, Points
from dbt_segmentation.kernels import density_grid
from dbt_segmentation.kernels.distances import Metric
from dbt_segmentation.kernels.neighbours import SLACK, Index
from dbt_segmentation.kernels.rows import (
    Distinct,
    blocks,
    distinct,
    has_heavy_ties,
    squared_distances,
)
from dbt_segmentation.methods.base import Form, Method, Partition, Task, nearest_anchor
from dbt_segmentation.methods.options import Positive, Whole
from dbt_segmentation.methods.sweep import depths_below_chord

_LEAST_MIN_SAMPLES = 5
# The most distinct rows that the grid takes, by the number of dimensions.
_GRID_ROWS = {1: 10**8, 2: 10**8, 3: 10**8, 4: 10**6, 5: 10**6, 6: 500_000, 7: 200_000, 8: 100_000}
# Comparing all pairs takes time that goes with distinct rows² x (dimensions + 50).
_PAIR_WORK = 7e10
# With no tree to search, labelling compares every row with every sampled core point.
_SCANNED_SAMPLE = 8_000
# The k-distance curve of all rows would shrink eps as a shop grows, until the thin edges of each
# cluster broke into hundreds of specks. The curve of a fixed number of rows does not.
_CURVE_ROWS = 5_000
_CURVE_ROWS_PER_NEIGHBOUR = 100


class Dbscan(Method):
    """Stores the core points, and labels a new row as the nearest of them within eps."""

    eps: Literal["auto"] | Positive = Field("auto", description='"auto" or a number above 0')
    min_samples: Literal["auto"] | Annotated[Whole, Field(ge=1, le=10_000)] = Field(
        "auto", description='"auto" or a whole number from 1 to 10000'
    )

    def fit(self, task: Task) -> Partition:
        eps = None if self.eps == "auto" else _straight(self.eps, task.metric)
        found = fit(task.points, eps, None if self.min_samples == "auto" else self.min_samples)
        if task.metric == "cosine":
            for key in {"eps", "sample_eps"} & set(found.parameters):
                found.parameters[key] = float(f"{found.parameters[key] ** 2 / 2:.15g}")
        return found

    def refit(self, task: Task, parameters: dict[str, Any]) -> Partition:
        eps = _straight(parameters["eps"], task.metric)
        share = len(task.points) / task.row_count
        min_samples, widening = thin(distinct(task.points).points, parameters["min_samples"], share)
        return fit(task.points, eps * widening, min_samples)


def _straight(distance: float, metric: Metric) -> float:
    """Between rows of length 1, the cosine distance is half the squared straight one."""
    return float((2 * distance) ** 0.5) if metric == "cosine" else distance


def fit(points: Points, eps: float | None, min_samples: int | None) -> Partition:
    """Cluster the rows, or a prefix of them where an exact fit would take too long.

    The parameters `eps` and `min_samples` describe all the rows. A fit on a sample adds
    `sample_eps` and `sample_min_samples`, which ask for the same density of the sample.
    """
    dimensions = points.shape[1]
    if min_samples is None:
        min_samples = max(2 * dimensions, _LEAST_MIN_SAMPLES)
    limit = _GRID_ROWS.get(dimensions) or int((_PAIR_WORK / (dimensions + 50)) ** 0.5)
    # The grid does not mind a few repeats, and finding them takes half as long as the fit itself.
    is_fine_as_is = len(points) <= _GRID_ROWS.get(dimensions, 0) and not has_heavy_ties(points)
    rows = Distinct.of_each(points) if is_fine_as_is else distinct(points)
    is_sampled = len(rows.points) > limit
    fitted_min_samples, widening = min_samples, 1.0
    if is_sampled:
        size = limit if dimensions in _GRID_ROWS else min(limit, _SCANNED_SAMPLE)
        rows = distinct(points[:size])
        fitted_min_samples, widening = thin(rows.points, min_samples, size / len(points))
    if eps is None:
        eps = _knee(points[: len(rows.inverse)], fitted_min_samples) / widening

    reach = eps * widening
    is_core, labels = _cluster(rows, reach, fitted_min_samples)
    parameters: dict[str, Any] = {"eps": eps, "min_samples": min_samples}
    if is_sampled:
        parameters |= {"sample_eps": reach, "sample_min_samples": fitted_min_samples}
    cores = rows.points.compress(is_core, axis=0)
    return Partition(
        cores, labels[is_core], reach, labels=labels.take(rows.inverse), parameters=parameters
    )


def thin(sample: Points, min_samples: int, share: float) -> tuple[int, float]:
    """The min_samples, and the factor on eps, that keep a density's meaning in a share of the rows.

    The neighbours needed shrink with the share. Too few would be mere chance, so past that point
    the radius grows instead, until it holds as many of the sample's distinct points as are needed.
    """
    expected = (min_samples - 1) * share
    needed = max(round(expected), min(min_samples, _LEAST_MIN_SAMPLES) - 1)
    growth = needed / expected if expected else 1 / share
    return needed + 1, float(growth ** (1 / _local_dimensions(sample)))


def _cluster(rows: Distinct, eps: float, min_samples: int) -> tuple[Mask, Integers]:
    """Which distinct rows are core, and every one's label."""
    points = rows.points
    labels = np.full(len(points), NOISE)
    if points.shape[1] in _GRID_ROWS:
        grid = density_grid.Grid.build(points, eps)
        is_core = density_grid.find_cores(grid, rows.counts, min_samples)
        if not is_core.any():
            return is_core, labels
        grid = grid.keep(is_core)
        labels[grid.order] = np.repeat(density_grid.connect(grid), grid.lengths)
        others = np.flatnonzero(~is_core)
        cores = np.sort(grid.rows_in(grid.cells_near(points[others])))
    else:
        is_core = _find_cores(rows, eps, min_samples)
        if not is_core.any():
            return is_core, labels
        cores, others = np.flatnonzero(is_core), np.flatnonzero(~is_core)
        labels[cores] = _connect(points[cores], eps)
    labels[others] = nearest_anchor(Form(points[cores], labels[cores], eps))(points[others])
    return is_core, labels


def _find_cores(rows: Distinct, eps: float, min_samples: int) -> Mask:
    repeated = np.flatnonzero(rows.counts > 1)
    is_core = np.empty(len(rows.points), dtype=np.bool_)
    for block, is_near in Index(rows.points).within(rows.points, eps):
        repeats = is_near[:, repeated] @ (rows.counts[repeated] - 1)
        # Counting packed bits is several times faster than summing the mask.
        neighbours = np.bitwise_count(np.packbits(is_near, axis=1)).sum(axis=1, dtype=np.int64)
        is_core[block] = neighbours + repeats >= min_samples
    return is_core


def _connect(cores: Points, eps: float) -> Integers:
    clusters = np.arange(len(cores))
    for block, is_near in Index(cores).within(cores, eps):
        compact = clusters.astype(np.int32)
        is_near &= compact[block, None] != compact
        left, right = np.divmod(np.flatnonzero(is_near), len(cores))
        clusters = density_grid.join(clusters, block.start + left, right)
    return clusters


def _knee(points: Points, min_samples: int) -> float:
    """The knee of the sorted distances at which the rows of a prefix become core within it."""
    rows = distinct(points[: max(_CURVE_ROWS, _CURVE_ROWS_PER_NEIGHBOUR * min_samples)])
    # A row counts as its own first neighbour, at no distance.
    min_samples = max(min_samples, 2)
    # The curve's shape shows in fewer rows, which matters where each one's search is costly.
    affordable = 2_000_000 // (min_samples * points.shape[1])
    seekers = points[: min(max(affordable, 500), _CURVE_ROWS)]
    count = min(min_samples, len(rows.points))
    index = Index(rows.points)
    curve = np.empty(len(seekers))
    least_gap = np.inf
    for block in blocks(len(seekers), count, 1 << 20):
        distances, found = _neighbours(index, seekers[block], count)
        too_few = (np.cumsum(rows.counts[found], axis=1) < min_samples).sum(axis=1)
        curve[block] = distances[np.arange(len(found)), np.minimum(too_few, count - 1)]
        least_gap = min(least_gap, distances[distances > 0].min(initial=np.inf))

    # The farthest few would flatten the rest, and rows among their duplicates tell nothing.
    curve = np.sort(curve)[: len(curve) - len(curve) // 500]
    curve = curve[curve > 0]
    if not len(curve):
        return float(least_gap / 2) if np.isfinite(least_gap) else 1.0
    knee = depths_below_chord(np.arange(len(curve), dtype=np.float64), curve).argmax()
    return float(curve[knee] * SLACK)


def _local_dimensions(points: Points) -> float:
    """The power of the radius with which neighbours grow, by Levina and Bickel's estimate.

    Discrete or correlated features make it less than the number of columns.
    """
    count = min(10, len(points))
    if count < 3:
        return float(points.shape[1])
    distances = _neighbours(Index(points), points[:200], count)[0][:, 1:].clip(min=1e-150)
    mean_log_ratio = np.log(distances[:, -1:] / distances[:, :-1]).mean()
    return 1 / float(np.clip(mean_log_ratio, 1 / points.shape[1], 1))


def _neighbours(index: Index, seekers: Points, count: int) -> tuple[Floats, Integers]:
    """The distances to, and rows of, each seeker's nearest anchors, the closest first."""
    found = index.several_nearest(seekers, count)
    each = np.repeat(np.arange(len(seekers)), count)
    squared = squared_distances(seekers, each, index.anchors, found.ravel()).reshape(found.shape)
    order = np.argsort(squared, axis=1, kind="stable")
    return np.sqrt(np.take_along_axis(squared, order, 1)), np.take_along_axis(found, order, 1)
