"""Centroids, inertia and the Davies-Bouldin and Calinski-Harabasz indices."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from dbt_segmentation.algorithms.rows import blocks, group_sums, squared_distances, squared_lengths
from dbt_segmentation.arrays import NOISE, Floats, Integers, Points

# Davies-Bouldin takes time that goes with clusters² x (dimensions + 7). Past this it is left out.
_PAIR_WORK = 4e9


@dataclass(frozen=True)
class Measures:
    """Row i of `centroids` is the mean of label i, or NaN if no row has that label."""

    centroids: Points
    inertia: float | None
    davies_bouldin: float | None
    calinski_harabasz: float | None


def measure(points: Points, labels: Integers) -> Measures:
    """Measure the clustered rows, without noise. O(n d + k² d) time, and O(n) memory."""
    rows = np.flatnonzero(labels != NOISE)
    if not len(rows):
        return Measures(np.empty((0, points.shape[1])), None, None, None)
    clusters = labels[rows]
    sizes = np.bincount(clusters)
    is_used = sizes > 0
    sums = group_sums(points, labels - NOISE, len(sizes) + 1)[1:]
    centroids = sums / np.where(is_used, sizes, np.nan)[:, None]
    squared = squared_distances(points, rows, centroids, clusters)
    inertia = float(squared.sum())

    k = int(is_used.sum())
    if not 2 <= k < len(rows):
        return Measures(centroids, inertia, None, None)
    used, sizes = centroids[is_used], sizes[is_used]
    radii = np.bincount(clusters, np.sqrt(squared))[is_used] / sizes
    between = float((sizes * squared_lengths(used - sums.sum(axis=0) / len(rows))).sum())
    # Clusters of identical rows have no spread to divide by, beyond their means' rounding.
    has_spread = inertia > 1e-20 * between
    calinski_harabasz = between * (len(rows) - k) / (inertia * (k - 1)) if has_spread else None
    return Measures(centroids, inertia, _davies_bouldin(used, radii), calinski_harabasz)


def _davies_bouldin(centroids: Points, radii: Floats) -> float | None:
    count, dimensions = centroids.shape
    if count * count * (dimensions + 7) > _PAIR_WORK:
        return None
    worst = np.empty(count)
    for block in blocks(count, count):
        distances = cdist(centroids[block], centroids)
        distances[distances == 0] = np.inf
        worst[block] = ((radii[block, None] + radii) / distances).max(axis=1)
    return float(worst.mean())
