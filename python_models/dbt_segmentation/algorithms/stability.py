"""How well fits on different resamples of the rows agree."""

from itertools import combinations
from typing import Literal

import numpy as np

from dbt_segmentation.algorithms import agglomerative, dbscan, kmeans
from dbt_segmentation.algorithms.cells import distinct_cells
from dbt_segmentation.algorithms.partition import Labeller, Partition
from dbt_segmentation.algorithms.rows import distinct
from dbt_segmentation.arrays import Integers, Points

Algorithm = Literal["kmeans", "agglomerative", "dbscan"]

_RESAMPLES = 4
_RESAMPLE_ROWS = {"kmeans": 2_000, "agglomerative": 1_000, "dbscan": 2_000}
_LARGEST_SHARE = 0.8
_COMPARED_ROWS = 2_000
_LEAST_ROWS = 10
_KMEANS_STARTS = 6


def stability(points: Points, algorithm: Algorithm, partition: Partition) -> float | None:
    """The mean adjusted Rand index between fits on four resamples, or None if it is undefined.

    Each fit uses the partition's parameters and then labels the same rows, with noise as one more
    label. The cost does not grow with the rows.
    """
    if len(points) < _LEAST_ROWS or partition.labels.max() < 1:
        return None
    # Distances cost more in many dimensions, so resamples there are smaller.
    affordable = _RESAMPLE_ROWS[algorithm] * min(1, (8 / points.shape[1]) ** 0.33)
    size = int(min(affordable, _LARGEST_SHARE * len(points)))
    if algorithm != "dbscan" and int(partition.parameters["k"]) > size // 2:
        return None
    random = np.random.default_rng(0)
    labellings = []
    for _ in range(_RESAMPLES):
        resample = points[random.choice(len(points), size, replace=False)]
        labeller = _refit(resample, algorithm, partition, size / len(points))
        labellings.append(labeller.label(points[:_COMPARED_ROWS]))
    return float(np.mean([adjusted_rand_index(*pair) for pair in combinations(labellings, 2)]))


def adjusted_rand_index(first: Integers, second: Integers) -> float:
    """Agreement on which pairs of rows belong together: 1 if complete, about 0 by chance."""

    def pairs_together(*labellings: Integers) -> int:
        counts = distinct(np.column_stack(labellings).astype(np.float64)).counts
        return int((counts * (counts - 1)).sum()) // 2

    in_first, in_second = pairs_together(first), pairs_together(second)
    by_chance = in_first * in_second / (len(first) * (len(first) - 1) // 2)
    at_best = (in_first + in_second) / 2
    if at_best == by_chance:
        return 1.0
    return (pairs_together(first, second) - by_chance) / (at_best - by_chance)


def _refit(resample: Points, algorithm: Algorithm, partition: Partition, share: float) -> Labeller:
    parameters = partition.parameters
    cells = distinct_cells(resample)
    if algorithm == "kmeans":
        k = min(int(parameters["k"]), len(cells.sizes))
        (centroids,) = kmeans.search(cells, cells, [k], _KMEANS_STARTS)
        return Labeller(centroids, np.arange(k), np.inf)
    if algorithm == "agglomerative":
        refit, _ = agglomerative.fit(
            resample, str(parameters["linkage"]), int(parameters["k"]), None
        )
    else:
        min_samples, widening = dbscan.thin(cells.centres, int(parameters["min_samples"]), share)
        refit = dbscan.fit(resample, float(parameters["eps"]) * widening, min_samples)
    return Labeller(refit.anchors, refit.anchor_labels, refit.reach)
