"""How good a fit is: its measures, and how well fits on resamples agree."""

from itertools import combinations
from typing import Any

import numpy as np
from sklearn import metrics

from dbt_segmentation.arrays import NOISE, Integers, Points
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
        part = Task(resample, Sweep(resample, Search()))
        refit = method.refit(part, partition.parameters, size / len(points))
        labellings.append(method.predictor(refit)(points[:_COMPARED_ROWS]))
    pairs = combinations(labellings, 2)
    return float(np.mean([metrics.adjusted_rand_score(*pair) for pair in pairs]))
