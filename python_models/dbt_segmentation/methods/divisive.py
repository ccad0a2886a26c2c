"""Divisive clustering: scikit-learn's bisecting k-means, which halves the loosest cluster."""

from typing import Any

import numpy as np
from sklearn.cluster import BisectingKMeans

from dbt_segmentation.arrays import Integers, Points
from dbt_segmentation.kernels.distances import Metric, nearest
from dbt_segmentation.kernels.rows import distinct
from dbt_segmentation.methods.base import Form, Method, Partition, Predictor, Task
from dbt_segmentation.methods.options import AutoK

_ROWS = 100_000


class Divisive(Method):
    """O(n k d) time. A row goes down the stored tree, to the nearer half at each split."""

    has_centres = True

    k: AutoK = "auto"

    def fit(self, task: Task) -> Partition:
        sample = task.points[:_ROWS]
        k = min(task.resolve_k(self.k), len(distinct(sample).points))
        model = BisectingKMeans(k, init="k-means++", n_init=5, random_state=0).fit(sample)
        # scikit-learn has no public view of its tree, whose centres are relative to the mean.
        tree = _plain(model._bisecting_tree, sample.mean(axis=0))
        form = Form(model.cluster_centers_, np.arange(k), details={"tree": tree})
        return Partition(**vars(form), labels=_descend(form, sample), parameters={"k": k})

    def predictor(self, form: Form, metric: Metric) -> Predictor:
        return lambda points: form.anchor_labels[_descend(form, points)]


def _plain(node: Any, mean: Points) -> Any:
    """A leaf is its label, and a split has a centre and two halves."""
    if node.left is None:
        return int(node.label)
    halves = [_plain(node.left, mean), _plain(node.right, mean)]
    return {"centre": (node.center + mean).tolist(), "halves": halves}


def _descend(form: Form, points: Points) -> Integers:
    labels = np.empty(len(points), dtype=np.int64)
    pending = [(form.details["tree"], np.arange(len(points)))]
    while pending:
        node, rows = pending.pop()
        if isinstance(node, int):
            labels[rows] = node
            continue
        halves = node["halves"]
        centres = [
            form.anchors[each] if isinstance(each, int) else each["centre"] for each in halves
        ]
        sides = nearest(points[rows], np.array(centres), "euclidean")
        pending += [(half, rows[sides == side]) for side, half in enumerate(halves)]
    return labels
