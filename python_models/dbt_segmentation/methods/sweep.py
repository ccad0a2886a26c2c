"""k-means for many k on a compressed copy of the rows, and the choice of k from that."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from dbt_segmentation.arrays import Floats, Integers, Points
from dbt_segmentation.kernels.cells import Cells, compress, exact_cells
from dbt_segmentation.kernels.silhouette import mean_silhouettes

EXACT_ROWS = 3_000
_STARTS = 10
_GROWN_STARTS = 4
# A curve that sags less than this share of its height below its chord has no elbow.
_NEARLY_STRAIGHT = 0.1


@dataclass(frozen=True)
class Search:
    """The range that `auto` chooses k from, and a k to try beside it."""

    low: int = 2
    high: int = 12
    fixed: int | None = None


@dataclass(frozen=True)
class Candidate:
    """The best centroids found for one k. The inertia is that of all rows."""

    k: int
    inertia: float
    silhouette: float | None
    centroids: Points
    is_estimated: bool


@dataclass(frozen=True)
class Choice:
    k: int
    reason: str


@dataclass
class Sweep:
    """Runs when a method first asks for it. `kept` is an earlier build's choice."""

    points: Points
    search: Search
    kept: Choice | None = None

    @cached_property
    def candidates(self) -> list[Candidate]:
        ks = {*range(1, self.search.high + 1), self.search.fixed or 1}
        return sweep(self.points, sorted(ks))

    @property
    def has_run(self) -> bool:
        return "candidates" in vars(self)

    @property
    def choice(self) -> Choice:
        if self.kept and self.kept.k <= self.candidates[-1].k:
            return self.kept
        return self.fresh_choice

    @property
    def fresh_choice(self) -> Choice:
        return choose_k(self.candidates, self.search.low, self.search.high)

    def candidate(self, k: int) -> Candidate:
        """The sweep stops at the number of distinct rows, and so does k."""
        return next((each for each in self.candidates if each.k == k), self.candidates[-1])


def sweep(points: Points, ks: Sequence[int]) -> list[Candidate]:
    """A candidate for each k, ascending, that does not exceed the number of distinct rows.

    Every start runs on coarse cells, and the best goes on to fine ones. Past the compression, the
    cost does not grow with the rows.
    """
    exact = exact_cells(points, max(EXACT_ROWS, 4 * max(ks)))
    coarse, fine = (exact, exact) if exact else compress(points, max(ks))
    ks = [k for k in ks if k <= len(coarse.sizes)]
    # Few rows leave many shallow minima, and make a start cheap.
    start_count = 3 * _STARTS if len(points) < 1_000 else _STARTS
    solutions: list[Points] = []
    for k in ks:
        found = [best_of_starts(coarse, k, start_count)]
        if solutions and len(solutions[-1]) == k - 1:
            starts = _grown(coarse, solutions[-1])
            found += [descend(coarse.centres, coarse.sizes, start) for start in starts]
        best = min(found, key=lambda centroids: inertia(coarse, centroids))
        solutions.append(best if exact else descend(fine.centres, fine.sizes, best, 50))
    labellings = [cdist(coarse.centres, centroids).argmin(axis=1) for centroids in solutions]
    scale = len(points) / int(fine.sizes.sum())
    return [
        Candidate(k, scale * inertia(fine, centroids), silhouette, centroids, not exact)
        for k, centroids, silhouette in zip(
            ks, solutions, mean_silhouettes(coarse, labellings), strict=True
        )
    ]


def best_of_starts(cells: Cells, k: int, start_count: int) -> Points:
    model = KMeans(k, n_init=start_count, tol=0, random_state=0)
    return _centroids(model, cells.centres, cells.sizes)


def descend(points: Points, weights: Integers | None, start: Points, steps: int = 300) -> Points:
    """Lloyd's steps from these centroids."""
    return _centroids(KMeans(len(start), init=start, tol=0, max_iter=steps), points, weights)


def inertia(cells: Cells, centroids: Points) -> float:
    """The rows' summed squared distance to the centroid nearest their cell."""
    squared = cdist(centroids, cells.centres, "sqeuclidean").min(axis=0)
    return float(((squared + cells.variances) * cells.sizes).sum())


def _centroids(model: KMeans, points: Points, weights: Integers | None) -> Points:
    """scikit-learn measures from the mean, where one very far row would round all others away.

    So rows 10,000 times as far out as nearly all the rest are drawn in for the fit.
    """
    middle = np.median(points[:1_000], axis=0)
    lengths = cdist(middle[None], points)[0]
    limit = 1e4 * np.quantile(lengths[lengths > 0], 0.99, method="lower") if lengths.any() else 0
    if lengths.max() <= limit:
        return np.asarray(model.fit(points, sample_weight=weights).cluster_centers_)

    def drawn_in(rows: Points) -> Points:
        return np.asarray(
            middle + (rows - middle) / np.maximum(cdist(rows, middle[None]) / limit, 1)
        )

    if not isinstance(model.init, str):
        model.init = drawn_in(model.init)
    centroids: Points = model.fit(drawn_in(points), sample_weight=weights).cluster_centers_
    for label in np.unique(model.labels_[lengths > limit]):
        rows = model.labels_ == label
        centroids[label] = np.average(points[rows], 0, None if weights is None else weights[rows])
    return centroids


def _grown(cells: Cells, centroids: Points) -> list[Points]:
    """Starts that each add to these centroids one cell, drawn as k-means++ would draw it."""
    losses = cdist(centroids, cells.centres, "sqeuclidean").min(axis=0) * cells.sizes
    draws = np.random.default_rng(0).random(_GROWN_STARTS) * losses.sum()
    added = cells.centres[np.searchsorted(np.cumsum(losses)[:-1], draws)]
    return [np.vstack([centroids, each]) for each in added]


def choose_k(candidates: Sequence[Candidate], low: int, high: int) -> Choice:
    """The elbow of the inertia curve within low..high, or the best silhouette if it has none."""
    curve = [candidate for candidate in candidates if candidate.k <= high]
    allowed = [candidate for candidate in curve if candidate.k >= low]
    if not allowed:
        k = min(candidates, key=lambda each: max(low - each.k, each.k - high)).k
        return Choice(k, f"The rows allow no k from {low} to {high}, and {k} is the nearest.")
    if len(allowed) == 1:
        k = allowed[0].k
        return Choice(k, f"{k} is the only k from {low} to {high} that the rows allow.")

    depths = depths_below_chord(
        np.array([each.k for each in curve], dtype=np.float64),
        np.array([each.inertia for each in curve]),
    )[-len(allowed) :]
    if depths.max() >= _NEARLY_STRAIGHT:
        k = allowed[int(depths.argmax())].k
        if (last := _last_cliff(curve)) > k:
            return Choice(last, f"At {last}, the inertia falls by half or more and levels off.")
        return Choice(k, f"At {k}, the inertia lies farthest below the line between its ends.")
    k = max(allowed, key=lambda each: -1 if each.silhouette is None else each.silhouette).k
    return Choice(
        k,
        f"The inertia curve has no clear elbow from {low} to {high}; {k} has the best silhouette.",
    )


def _last_cliff(curve: Sequence[Candidate]) -> int:
    """The k that parts two separate groups, which the elbow misses when others lie far off."""
    ks = [
        this.k
        for before, this, after in zip(curve, curve[1:], curve[2:], strict=False)
        if after.inertia > 1e-12 * curve[0].inertia
        and before.inertia / this.inertia >= max(2, (this.inertia / after.inertia) ** 2)
    ]
    return max(ks, default=0)


def depths_below_chord(x: Floats, y: Floats) -> Floats:
    """How far each point lies below the line between the curve's ends, as a share of its height."""
    chord = np.interp(x, x[[0, -1]], y[[0, -1]])
    depths: Floats = (chord - y) / (np.ptp(y) or 1.0)
    return depths
