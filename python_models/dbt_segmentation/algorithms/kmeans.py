"""k-means: search on a compressed copy of the rows, then polish the chosen k on all of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from dbt_segmentation.algorithms import lloyd
from dbt_segmentation.algorithms.cells import Cells, distinct_cells, divide, exact_cells
from dbt_segmentation.algorithms.neighbours import Index
from dbt_segmentation.algorithms.partition import Partition
from dbt_segmentation.algorithms.rows import squared_distances
from dbt_segmentation.algorithms.silhouette import mean_silhouettes
from dbt_segmentation.arrays import Floats, Integers, Mask, Points

EXACT_ROWS = 3_000
PREVIOUS_START_MARGIN = 0.02

_CELL_DIMENSIONS = 4
_COARSE_CELLS = 1_000
_FINE_PER_COARSE = 8
_COARSE_SAMPLE = 2_000
_FINE_SAMPLE = 16_000
_REMOTE_ROWS = 100
_FRESH_STARTS = 10
_GROWN_STARTS = 4
_FINALISTS = 2
_SMALL_INPUT_STARTS = 50


@dataclass(frozen=True)
class Candidate:
    """The best centroids found for one k. The inertia is that of all rows."""

    k: int
    inertia: float
    silhouette: float | None
    centroids: Points
    is_estimated: bool


def sweep(points: Points, ks: Sequence[int]) -> list[Candidate]:
    """A candidate for each k, ascending, that does not exceed the number of distinct rows.

    Every start runs on coarse cells, and the best two go on to fine ones. Past the compression,
    the cost does not grow with the rows.
    """
    exact = exact_cells(points, max(EXACT_ROWS, 4 * max(ks)))
    coarse, fine = (exact, exact) if exact else _compress(points, max(ks))
    ks = [k for k in ks if k <= len(coarse.sizes)]
    if not ks:
        return []
    solutions = search(coarse, fine, ks, _FRESH_STARTS)
    if exact:
        solutions = [lloyd.transfer(exact, centroids) for centroids in solutions]
    silhouettes = mean_silhouettes(
        coarse, [Index(centroids).nearest(coarse.centres) for centroids in solutions]
    )
    scale = len(points) / int(fine.sizes.sum())
    return [
        Candidate(k, scale * lloyd.inertia(fine, centroids), silhouette, centroids, not exact)
        for k, centroids, silhouette in zip(ks, solutions, silhouettes, strict=True)
    ]


def fit(points: Points, candidate: Candidate, previous: Points | None = None) -> Partition:
    """Polish a candidate on every row.

    `previous` centroids, if they are as many, are polished too, and win when within 2% of the
    best inertia: customers then stay in their clusters from one build to the next.
    """
    starts = [candidate.centroids]
    if not candidate.is_estimated and (cells := exact_cells(points, EXACT_ROWS)):
        (restarted,) = search(cells, cells, [candidate.k], _SMALL_INPUT_STARTS)
        starts.append(lloyd.transfer(cells, restarted))
    best = min((_settle(points, start) for start in starts), key=lambda result: result.inertia)

    is_previous_kept = False
    if previous is not None and previous.shape == candidate.centroids.shape:
        continued = _settle(points, previous)
        if continued.inertia <= best.inertia * (1 + PREVIOUS_START_MARGIN):
            best, is_previous_kept = continued, True

    k = len(best.centroids)
    parameters: dict[str, int | float | str] = {
        "k": k,
        "start": "previous" if is_previous_kept else "fresh",
    }
    return Partition(best.labels, best.centroids, np.arange(k), np.inf, parameters)


def search(coarse: Cells, fine: Cells, ks: Sequence[int], start_count: int) -> list[Points]:
    """The best centroids for each k, from fresh starts and from the last k's best, grown."""
    random = np.random.default_rng(0)
    firsts = random.choice(coarse.centres, start_count, p=coarse.sizes / coarse.sizes.sum())
    # The first k seeds of a k-means++ sequence are a k-means++ start for k.
    seeds = lloyd.extend(coarse, firsts[:, None], max(ks), random)
    solutions: list[Points] = []
    for k in ks:
        starts = seeds[:, :k]
        if solutions:
            last_best = np.repeat(solutions[-1][None], _GROWN_STARTS, axis=0)
            starts = np.concatenate([starts, lloyd.extend(coarse, last_best, k, random)])
        level = lloyd.inertia(coarse, starts[-1])
        finalists = _best(coarse, lloyd.descend(coarse, starts, 3e-5 * level), _FINALISTS)
        tolerance = 0.0 if fine is coarse else 1e-5 * lloyd.inertia(fine, finalists[0])
        solutions.append(_best(fine, lloyd.descend(fine, finalists, tolerance), 1)[0])
    return solutions


def _best(cells: Cells, solutions: Floats, count: int) -> Floats:
    """The solutions of least inertia, without repeats."""
    _, ranked = np.unique([lloyd.inertia(cells, each) for each in solutions], return_index=True)
    return solutions[ranked[:count]]


def _compress(points: Points, largest_k: int) -> tuple[Cells, Cells]:
    """Coarse and fine stand-ins for the rows: cells in few dimensions, samples in many."""
    has_varied_prefix = exact_cells(points[:_COARSE_SAMPLE], 4 * largest_k) is None
    if points.shape[1] > _CELL_DIMENSIONS and has_varied_prefix:
        middle = np.median(points[:_COARSE_SAMPLE], axis=0)
        remoteness = cdist(middle[None], points, "sqeuclidean")[0]
        is_remote = remoteness > np.partition(remoteness, -_REMOTE_ROWS)[-_REMOTE_ROWS]
        return _sample(points, is_remote, _COARSE_SAMPLE), _sample(points, is_remote, _FINE_SAMPLE)
    coarse_quota = np.array([max(_COARSE_CELLS, 4 * largest_k)])
    coarse, groups = divide(points, np.zeros(len(points), dtype=np.int64), coarse_quota)
    fine, _ = divide(points, groups, _FINE_PER_COARSE * coarse_quota, np.zeros_like(coarse.sizes))
    return coarse, fine


def _sample(points: Points, is_remote: Mask, size: int) -> Cells:
    """A prefix that stands for most rows, and each remote row, which a prefix could miss."""
    ordinary = np.flatnonzero(~is_remote)
    weight = max(1, len(ordinary) // size)
    prefix = distinct_cells(points[ordinary[: len(ordinary) // weight]])
    remote = points[is_remote]
    sizes = np.append(prefix.sizes * weight, np.ones(len(remote), dtype=np.int64))
    return Cells(np.vstack([prefix.centres, remote]), np.zeros(len(sizes)), sizes)


@dataclass(frozen=True)
class _Result:
    centroids: Points
    labels: Integers
    inertia: float


def _settle(points: Points, centroids: Points) -> _Result:
    """Polish until no cluster is empty, moving an unused centroid to the worst-served row."""
    for _ in range(len(centroids) + 1):
        centroids = lloyd.polish(points, centroids)
        labels = Index(centroids).nearest(points)
        squared = squared_distances(points, np.arange(len(points)), centroids, labels)
        is_used = np.bincount(labels, minlength=len(centroids)) > 0
        result = _Result(centroids[is_used], (np.cumsum(is_used) - 1)[labels], float(squared.sum()))
        if is_used.all():
            break
        centroids[is_used.argmin()] = points[squared.argmax()]
    return result
