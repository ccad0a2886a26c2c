"""k-medians: each centre is its cluster's median on every axis, under the Manhattan distance."""

import numpy as np

from dbt_segmentation.arrays import Integers, Points
from dbt_segmentation.kernels.distances import Metric, nearest, spread_out
from dbt_segmentation.kernels.rows import distinct
from dbt_segmentation.methods.base import Form, Method, Partition, Predictor, Task, steadiest
from dbt_segmentation.methods.options import AutoK

_ROWS = 50_000
_SEARCH_ROWS = 2_000
_STARTS = 10
_MOST_STEPS = 100


class KMedians(Method):
    """O(n k d) time for each step. Ten starts run on a prefix, and the best goes on."""

    has_centres = True
    distances = ("euclidean",)

    k: AutoK = "auto"

    def metric(self, distance: str) -> Metric:
        return "manhattan"

    def fit(self, task: Task) -> Partition:
        sample = task.points[:_ROWS]
        rows = distinct(sample)
        k = min(task.resolve_k(self.k), len(rows.points))
        random = np.random.default_rng(0)
        prefix = sample[: max(_SEARCH_ROWS, 100 * k)]
        seeds = [
            spread_out(rows.points, rows.counts, k, "manhattan", random) for _ in range(_STARTS)
        ]
        found = [_descend(prefix, rows.points[each]) for each in seeds]
        best = _descend(sample, min(found, key=lambda pair: pair[0])[1])
        if task.previous is not None and len(task.previous) == k:
            best = steadiest(best, _descend(sample, task.previous.copy()))
        used, labels = np.unique(nearest(sample, best[1], "manhattan"), return_inverse=True)
        k = len(used)
        return Partition(best[1][used], np.arange(k), labels=labels, parameters={"k": k})

    def predictor(self, form: Form, metric: Metric) -> Predictor:
        return lambda points: form.anchor_labels[nearest(points, form.anchors, metric)]


def _descend(points: Points, centres: Points) -> tuple[float, Points]:
    """The summed distance and the centres, once no row changes cluster."""
    labels: Integers = nearest(points, centres, "manhattan")
    for _ in range(_MOST_STEPS):
        for label in np.unique(labels):
            centres[label] = np.median(points[labels == label], axis=0)
        last, labels = labels, nearest(points, centres, "manhattan")
        if np.array_equal(last, labels):
            break
    return float(np.abs(points - centres[labels]).sum()), centres
