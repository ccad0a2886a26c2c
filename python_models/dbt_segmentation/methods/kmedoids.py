"""k-medoids by FasterPAM's eager swaps: each centre is a real row, under any distance."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from sklearn.metrics import silhouette_score

from dbt_segmentation.arrays import Integers, Mask, Points
from dbt_segmentation.kernels.distances import Metric, nearest, pairwise, spread_out
from dbt_segmentation.kernels.rows import Distinct, blocks, distinct
from dbt_segmentation.methods.base import Form, Method, Partition, Predictor, Task, steadiest
from dbt_segmentation.methods.options import AutoK
from dbt_segmentation.methods.sweep import Candidate, Search, choose_k

_ROWS = 10_000
# This many rows are tried as medoids at a time, each against all rows.
_CANDIDATES = 1_000
_STARTS = 4
_DEPUTIES = 10


class KMedoids(Method):
    """O(n (d + k)) time for each candidate and pass, and 40 MB for their distances."""

    has_centres = True
    has_medoids = True
    distances = ("euclidean", "cosine", "jaccard", "gower")
    resample_rows = 1_000

    k: AutoK = "auto"

    def fit(self, task: Task) -> Partition:
        sample, metric = task.points[:_ROWS], task.metric
        # The shared sweep knows only straight lines.
        has_own_k = self.k == "auto" and metric in ("manhattan", "jaccard")
        fresh_k = _elbow(sample[:_CANDIDATES], metric) if has_own_k else None
        rows = distinct(sample)
        k = min((task.kept_k or fresh_k) if fresh_k else task.resolve_k(self.k), len(rows.points))

        prefix = distinct(sample[:_CANDIDATES]) if len(rows.points) > _CANDIDATES else rows
        prefix = prefix if len(prefix.points) >= k else rows
        best = _refine(rows, _search(prefix, [k], metric, _STARTS)[0], metric)
        if task.previous is not None and len(task.previous) == k:
            start = nearest(task.previous, rows.points, metric)
            if len(set(start)) == k:
                best = steadiest(best, _refine(rows, start, metric))

        used, labels = np.unique(nearest(sample, rows.points[best[1]], metric), return_inverse=True)
        medoids = rows.points[best[1][used]]
        return Partition(
            medoids,
            np.arange(len(used)),
            details={"deputies": _deputies(sample, labels, medoids, metric)},
            labels=labels,
            parameters={"k": len(used)},
            fresh_k=fresh_k,
        )

    def predictor(self, form: Form, metric: Metric) -> Predictor:
        return lambda points: form.anchor_labels[nearest(points, form.anchors, metric)]

    def forget(self, form: Form, is_erased: Callable[[Points], Mask]) -> Form:
        """An erased medoid passes to the nearest member who is left."""
        medoids, deputies = form.anchors.copy(), []
        for label, listed in enumerate(form.details["deputies"]):
            line = np.array([medoids[label], *listed])
            line = line[~is_erased(line)]
            medoids[label] = line[0] if len(line) else medoids[label]
            deputies.append(line[1:].tolist())
        return replace(form, anchors=medoids, details={"deputies": deputies})


def _search(rows: Distinct, ks: list[int], metric: Metric, start_count: int) -> list[Integers]:
    """For each k, the best medoids that swaps reach from several starts."""
    random = np.random.default_rng(0)
    table = _Table(rows, np.arange(min(len(rows.points), _CANDIDATES)), metric)
    starts = [
        spread_out(rows.points, rows.counts, max(ks), metric, random) for _ in range(start_count)
    ]
    return [min((table.swap(each[:k]) for each in starts), key=lambda pair: pair[0])[1] for k in ks]


def _refine(rows: Distinct, medoids: Integers, metric: Metric) -> tuple[float, Integers]:
    """Go on with all rows, trying those that lie most centrally among some of their cluster."""
    candidates = np.arange(len(rows.points))
    if len(candidates) > _CANDIDATES:
        labels, central = nearest(rows.points, rows.points[medoids], metric), []
        for label in np.unique(labels):
            own = np.flatnonzero(labels == label)
            some = own[:200]
            sums = pairwise(rows.points[own], rows.points[some], metric) @ rows.counts[some]
            central += own[np.argsort(sums, kind="stable")[: _CANDIDATES // len(medoids)]].tolist()
        candidates = np.sort(central)
    return _Table(rows, candidates, metric).swap(medoids)


class _Table:
    """The distances from each candidate to every row."""

    def __init__(self, rows: Distinct, candidates: Integers, metric: Metric) -> None:
        self._rows, self._candidates, self._metric = rows, candidates, metric
        self._blocks = list(blocks(len(candidates), max(len(rows.points), 4_000)))
        self._unit = self._measure(candidates[:1]).max() or 1.0
        self._distances = np.empty((len(candidates), len(rows.points)), dtype=np.float32)
        for block in self._blocks:
            self._distances[block] = self._measure(candidates[block]) / self._unit

    def _measure(self, chosen: Integers) -> Points:
        return pairwise(self._rows.points[chosen], self._rows.points, self._metric)

    def swap(self, medoids: Integers) -> tuple[float, Integers]:
        """The summed distance and the medoids, once no swap with a candidate lowers that sum.

        Each row's two nearest medoids give a candidate's gain for all k swaps in one pass. The
        best swap of each block of candidates is made at once, if it gains.
        """
        medoids, weights = medoids.copy(), self._rows.counts.astype(np.float32)
        # The last row is a far-off stand-in, so that even one medoid has a second nearest.
        to_medoids = np.vstack([self._measure(medoids) / self._unit, np.full(len(weights), 4.0)])
        turn, idle, last_loss = 0, 0, np.inf
        while (loss := float(to_medoids.min(axis=0) @ weights)) < last_loss:
            last_loss = loss
            first, second = np.partition(to_medoids, 1, axis=0)[:2].astype(np.float32)
            is_member = to_medoids.argmin(axis=0)[:, None] == np.arange(len(medoids))
            members = is_member * weights[:, None]
            for idle in range(len(self._blocks)):
                block = self._blocks[(turn + idle) % len(self._blocks)]
                excess = self._distances[block] - first
                changes = (np.minimum(excess, 0) @ weights)[:, None]
                changes = changes + np.clip(excess, 0, second - first, out=excess) @ members
                entering, leaving = np.unravel_index(changes.argmin(), changes.shape)
                if changes[entering, leaving] < -1e-6 * loss:
                    medoids[leaving] = self._candidates[block][entering]
                    to_medoids[leaving] = self._measure(medoids[[leaving]])[0] / self._unit
                    break
            turn += idle + 1
        return loss * self._unit, medoids


def _elbow(points: Points, metric: Metric) -> int:
    rows = distinct(points)
    ks = list(range(1, min(Search.high, len(rows.points)) + 1))
    between, candidates = pairwise(points, points, metric), []
    for k, medoids in zip(ks, _search(rows, ks, metric, 2), strict=True):
        distances = pairwise(points, rows.points[medoids], metric)
        labels = distances.argmin(axis=1)
        is_scored = 1 < len(set(labels)) < len(points)
        score = silhouette_score(between, labels, metric="precomputed") if is_scored else None
        inertia = float(np.square(distances.min(axis=1)).sum())
        candidates.append(Candidate(k, inertia, score, rows.points[medoids], True))
    return choose_k(candidates, Search.low, Search.high).k


def _deputies(points: Points, labels: Integers, medoids: Points, metric: Metric) -> list[object]:
    """For each medoid, the nearest other points of its cluster."""
    lines: list[object] = []
    for label, medoid in enumerate(medoids):
        own = distinct(points[labels == label]).points
        order = np.argsort(pairwise(medoid[None], own, metric)[0], kind="stable")
        lines.append(own[order[1 : _DEPUTIES + 1]].tolist())
    return lines
