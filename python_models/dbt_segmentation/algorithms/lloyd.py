"""The steps of k-means: seeding, many starts at once on cells, and one start on every row."""

import numpy as np
from scipy.spatial.distance import cdist

from dbt_segmentation.algorithms.cells import Cells
from dbt_segmentation.algorithms.rows import (
    SERIAL_PRODUCT_SIZE,
    blocks,
    group_sums,
    squared_lengths,
)
from dbt_segmentation.arrays import Floats, Integers, Points

_MAX_STEPS = 300
_SEED_TRIALS = 3


def inertia(cells: Cells, centroids: Points) -> float:
    """The rows' summed squared distance to the centroid nearest their cell."""
    squared = cdist(centroids, cells.centres, "sqeuclidean").min(axis=0)
    return float(((squared + cells.variances) * cells.sizes).sum())


def extend(cells: Cells, starts: Floats, k: int, random: np.random.Generator) -> Floats:
    """Grow each start, shaped (starts, centroids, axes), to k centroids by greedy k-means++."""
    count, known, dimensions = starts.shape
    each = np.arange(count)
    squared = np.stack([cdist(start, cells.centres, "sqeuclidean").min(axis=0) for start in starts])
    grown = np.concatenate([starts, np.empty((count, k - known, dimensions))], axis=1)
    for position in range(known, k):
        shares = np.cumsum(squared * cells.sizes, axis=1)
        draws = random.random((count, _SEED_TRIALS)) * shares[:, -1:]
        trials = (shares[:, None, :-1] <= draws[:, :, None]).sum(axis=2)
        outcomes = cdist(cells.centres[trials.ravel()], cells.centres, "sqeuclidean")
        outcomes = np.minimum(outcomes.reshape(count, _SEED_TRIALS, -1), squared[:, None])
        best = (outcomes * cells.sizes).sum(axis=2).argmin(axis=1)
        grown[:, position] = cells.centres[trials[each, best]]
        squared = outcomes[each, best]
    return grown


def descend(cells: Cells, starts: Floats, tolerance: float) -> Floats:
    """Lloyd's steps for all starts at once, until a step gains less than `tolerance` in inertia.

    A step is two matrix products for each start, O(cells x k x d).
    """
    origin = np.median(starts[0], axis=0)
    padded = np.column_stack([cells.centres - origin, np.ones(len(cells.sizes))])
    columns = np.ascontiguousarray(padded.T)
    weighted = padded * cells.sizes[:, None]
    result: Floats = starts - origin
    for block in blocks(len(starts), starts.shape[1] * len(padded)):
        moving = np.arange(block.start, block.stop)
        for _ in range(_MAX_STEPS):
            centroids = result[moving]
            lengths = np.square(centroids).sum(axis=2, keepdims=True)
            terms = np.concatenate([-2 * centroids, lengths], axis=2)
            totals = np.zeros_like(terms)
            for part in blocks(len(padded), terms[0].size, SERIAL_PRODUCT_SIZE):
                scores = terms @ columns[:, part]
                is_nearest = np.equal(scores, scores.min(axis=1, keepdims=True), out=scores)
                totals += is_nearest @ weighted[part]
            sizes = totals[:, :, -1:]
            means = np.where(sizes > 0, totals[:, :, :-1] / np.maximum(sizes, 1), centroids)
            result[moving] = means
            moving = moving[(sizes * np.square(means - centroids)).sum(axis=(1, 2)) > tolerance]
            if not len(moving):
                break
    result += origin
    return result


def transfer(cells: Cells, centroids: Points) -> Points:
    """Hartigan's rule: move single cells between clusters while that lowers the inertia.

    It counts how a move shifts both centroids, and so escapes the shallow minima in which Lloyd's
    steps stop on small inputs.
    """
    centroids = centroids.copy()
    weights = cells.sizes.astype(np.float64)
    each = np.arange(len(weights))
    squared = cdist(centroids, cells.centres, "sqeuclidean")
    labels = squared.argmin(axis=0)
    sizes = np.bincount(labels, weights, len(centroids))
    sums = group_sums(cells.centres * weights[:, None], labels, len(centroids))
    changed = np.flatnonzero(sizes)
    for _ in range(_MAX_STEPS):
        centroids[changed] = sums[changed] / sizes[changed, None]
        squared[changed] = cdist(centroids[changed], cells.centres, "sqeuclidean")
        left_behind = sizes[labels] - weights
        savings = squared[labels, each] * sizes[labels] / np.maximum(left_behind, 1)
        savings[left_behind == 0] = 0
        costs = squared * (sizes[:, None] / (sizes[:, None] + weights))
        costs[labels, each] = np.inf
        gains = weights * (savings * (1 - 1e-9) - costs.min(axis=0))
        cell = gains.argmax()
        if gains[cell] <= 0:
            break
        changed = np.array([labels[cell], costs[:, cell].argmin()])
        labels[cell] = changed[1]
        shift = np.array([-weights[cell], weights[cell]])
        sizes[changed] += shift
        sums[changed] += shift[:, None] * cells.centres[cell]
    return centroids


def polish(points: Points, centroids: Points) -> Points:
    """Lloyd's steps on every row, until no label changes or the work allowed is spent.

    A row is looked at again only once the centroids have moved far enough to close the margin
    between its two nearest, so late steps touch few rows.
    """
    k = len(centroids)
    labels, margins = _assign(points, centroids)
    sizes = np.bincount(labels, minlength=k)
    sums = group_sums(points, labels, k)
    drift = 0.0
    rows_allowed = 10 * len(points) + 2_000_000
    for _ in range(_MAX_STEPS):
        means = np.where(sizes[:, None] > 0, sums / np.maximum(sizes, 1)[:, None], centroids)
        drift += np.sort(np.sqrt(squared_lengths(means - centroids)))[-2:].sum()
        centroids = means
        due = np.flatnonzero(margins <= drift)
        rows_allowed -= len(due)
        if rows_allowed < 0:
            break
        due_points = points.take(due, axis=0)
        new_labels, new_margins = _assign(due_points, centroids)
        margins[due] = new_margins + drift
        moved = np.flatnonzero(new_labels != labels[due])
        if not len(moved):
            break
        for sign, clusters in ((-1, labels[due[moved]]), (1, new_labels[moved])):
            sizes += sign * np.bincount(clusters, minlength=k)
            sums += sign * group_sums(due_points[moved], clusters, k)
        labels[due] = new_labels
    return centroids


def _assign(points: Points, centroids: Points) -> tuple[Integers, Floats]:
    """Each point's nearest centroid, and how much farther the next one is."""
    labels = np.empty(len(points), dtype=np.int64)
    margins = np.empty(len(points))
    for block in blocks(len(points), len(centroids)):
        squared = cdist(centroids, points[block], "sqeuclidean")
        labels[block] = squared.argmin(axis=0)
        nearest = squared.min(axis=0)
        squared[labels[block], np.arange(len(nearest))] = np.inf
        margins[block] = np.sqrt(squared.min(axis=0)) - np.sqrt(nearest)
    return labels, margins
