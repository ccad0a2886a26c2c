"""How good a fit is: its measures, and how well fits on resamples agree."""

from itertools import combinations
from typing import Any

import numpy as np
from sklearn import metrics

from dbt_segmentation.arrays import NOISE, Integers, Points
from dbt_segmentation.kernels.distances import Metric, pairwise, to_centres, to_unit_length
from dbt_segmentation.kernels.rows import group_sums, squared_distances
from dbt_segmentation.methods.base import Method, Partition, Task
from dbt_segmentation.methods.sweep import Search, Sweep

_RESAMPLES = 4
_LARGEST_SHARE = 0.8
_COMPARED_ROWS = 2_000
_LEAST_ROWS = 10


def cluster_means(points: Points, labels: Integers) -> Points:
    """Row i is the mean of label i."""
    sizes = np.bincount(labels - NOISE)
    return np.asarray(group_sums(points, labels - NOISE, len(sizes))[1:] / sizes[1:, None])


def measure(points: Points, labels: Integers) -> dict[str, Any]:
    """The inertia and two indices of the clustered rows, without noise, where they are defined."""
    rows = np.flatnonzero(labels != NOISE)
    if not len(rows):
        return {}
    means = cluster_means(points, labels)
    inertia = float(squared_distances(points, rows, means, labels[rows]).sum())
    if not 2 <= len(means) < len(rows):
        return {"inertia": inertia}
    # scikit-learn takes distances under 1e-8 for zero, and the indices have no unit.
    units = (points[rows] - means.mean(axis=0)) / (np.ptp(means, axis=0).max() or 1)
    ratio = float(metrics.calinski_harabasz_score(units, labels[rows]))
    # Clusters of identical rows have no spread to divide by, beyond their means' rounding.
    has_spread = inertia > 1e-20 * len(rows) * means.var(axis=0).sum()
    return {
        "inertia": inertia,
        "davies_bouldin": float(metrics.davies_bouldin_score(units, labels[rows])),
        "calinski_harabasz": ratio if has_spread else None,
    }


def measure_by(metric: Metric, points: Points, labels: Integers, centres: Points) -> dict[str, Any]:
    """The same three, with another distance in place of the straight one.

    Calinski-Harabasz takes its sums of squares from the pairs among the first 2,000 rows.
    """
    points, labels = points[labels != NOISE], labels[labels != NOISE]
    distances, k = to_centres(points, centres[labels], metric), len(centres)
    found = {"inertia": float(np.square(distances).sum())} if k else {}
    if not 2 <= k < len(points):
        return found
    radii = np.bincount(labels, distances) / np.bincount(labels)
    centres = to_unit_length(centres) if metric == "cosine" else centres
    apart = pairwise(centres, centres, metric)
    ratios = (radii[:, None] + radii) / np.where(apart > 0, apart, np.inf)
    found["davies_bouldin"] = float(ratios.max(axis=1).mean())

    prefix, own = points[:_COMPARED_ROWS], labels[:_COMPARED_ROWS]
    squares = np.square(pairwise(prefix, prefix, metric))
    within = ((squares * (own[:, None] == own)).sum(axis=1) / np.bincount(own)[own]).sum()
    if within > 0:
        ratio = squares.sum() / len(prefix) / within - 1
        found["calinski_harabasz"] = float(ratio * (len(points) - k) / (k - 1))
    return found


def stability(task: Task, method: Method, partition: Partition) -> float | None:
    """The mean adjusted Rand index between fits on four resamples, or None if it is undefined.

    Each fit uses the partition's parameters and then labels the same rows, with noise as one more
    label. The cost does not grow with the rows.
    """
    points = task.points
    # Distances cost more in many dimensions, so resamples there are smaller.
    affordable = method.resample_rows * min(1, (8 / points.shape[1]) ** 0.33)
    size = int(min(affordable, _LARGEST_SHARE * len(points)))
    has_room = len(points) >= _LEAST_ROWS and partition.parameters.get("k", 0) <= size // 2
    if not has_room or partition.labels.max() < 1:
        return None
    random = np.random.default_rng(0)
    labellings = []
    for _ in range(_RESAMPLES):
        resample = points[random.choice(len(points), size, replace=False)]
        part = Task(resample, task.row_count, Sweep(resample, Search()), task.metric)
        refit = method.refit(part, partition.parameters)
        labellings.append(method.predictor(refit, task.metric)(points[:_COMPARED_ROWS]))
    pairs = combinations(labellings, 2)
    return float(np.mean([metrics.adjusted_rand_score(*pair) for pair in pairs]))
