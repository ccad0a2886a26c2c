"""k-means: the sweep's centroids for the chosen k, polished on every row by scikit-learn."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from dbt_segmentation.arrays import Points
from dbt_segmentation.kernels.cells import distinct_cells, exact_cells
from dbt_segmentation.kernels.neighbours import Index
from dbt_segmentation.kernels.rows import squared_distances
from dbt_segmentation.methods.base import Method, Partition, Task, steadiest
from dbt_segmentation.methods.options import AutoK, K, refuse
from dbt_segmentation.methods.sweep import EXACT_ROWS, Candidate, Search, best_of_starts, descend

_SMALL_INPUT_STARTS = 50
_RESAMPLE_STARTS = 6
# The rows that a polish may visit, over all its steps.
_POLISH_ROWS = 15_000_000
_RANGE = "[lowest, highest], both from 2 to 200"


class KMeans(Method):
    """O(n k d) time for each step, and O(n d) memory."""

    has_centres = True

    k: AutoK = "auto"
    k_range: Annotated[tuple[K, K], Field(description=_RANGE)] = (Search.low, Search.high)

    def settle(self, name: str) -> None:
        if self.k_range[0] > self.k_range[1]:
            refuse(f"{name}.k_range", f"be {_RANGE}", self.k_range)

    def search(self) -> Search:
        return Search(*self.k_range, None if self.k == "auto" else self.k)

    def fit(self, task: Task) -> Partition:
        return fit(task.points, task.sweep.candidate(task.resolve_k(self.k)), task.previous)

    def refit(self, task: Task, parameters: dict[str, Any]) -> Partition:
        cells = distinct_cells(task.points)
        start = best_of_starts(cells, min(parameters["k"], len(cells.sizes)), _RESAMPLE_STARTS)
        return _polish(task.points, start, "fresh")[1]


def fit(points: Points, candidate: Candidate, previous: Points | None = None) -> Partition:
    """Polish a candidate on every row, and the `previous` centroids too if they are as many."""
    starts = [candidate.centroids]
    if not candidate.is_estimated and (cells := exact_cells(points, EXACT_ROWS)):
        starts.append(best_of_starts(cells, candidate.k, _SMALL_INPUT_STARTS))
    best = min((_polish(points, each, "fresh") for each in starts), key=lambda pair: pair[0])
    if previous is not None and previous.shape == candidate.centroids.shape:
        best = steadiest(best, _polish(points, previous, "previous"))
    return best[1]


def _polish(points: Points, start: Points, origin: str) -> tuple[float, Partition]:
    centroids = descend(points, None, start, min(max(_POLISH_ROWS // len(points), 10), 300))
    labels = Index(centroids).nearest(points)
    inertia = float(squared_distances(points, np.arange(len(points)), centroids, labels).sum())
    is_used = np.bincount(labels, minlength=len(centroids)) > 0
    k = int(is_used.sum())
    return inertia, Partition(
        centroids[is_used],
        np.arange(k),
        labels=(np.cumsum(is_used) - 1)[labels],
        parameters={"k": k, "start": origin},
    )
