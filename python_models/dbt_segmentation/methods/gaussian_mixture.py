"""A mixture of Gaussians, fitted by scikit-learn. Each row has a probability for its cluster."""

from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn import mixture

from dbt_segmentation.arrays import Floats, Points
from dbt_segmentation.kernels.distances import Metric
from dbt_segmentation.kernels.rows import distinct, squared_lengths
from dbt_segmentation.methods.base import Form, Method, Partition, Predictor, Task
from dbt_segmentation.methods.options import AutoK
from dbt_segmentation.methods.sweep import Search

_ROWS = 20_000
# BIC on more rows would pay for ever more clusters, since customers are never quite Gaussian.
_SEARCH_ROWS = 2_000
_PATIENCE = 3
_FULL_DIMENSIONS = 25
# This share of the mean variance is added to each cluster's, so that none collapses on a tie.
_FLOOR = 1e-3


class GaussianMixture(Method):
    """O(n k d²) time for each step. Past 25 dimensions the covariances are diagonal."""

    has_centres = True

    k: AutoK = "auto"

    def fit(self, task: Task) -> Partition:
        sample = task.points[:_ROWS]
        fresh_k = _least_bic(sample[:_SEARCH_ROWS]) if self.k == "auto" else None
        k = self.k if isinstance(self.k, int) else task.kept_k or fresh_k or 1
        model = _fit(sample, min(k, len(distinct(sample).points)))
        used, labels = np.unique(model.predict(sample), return_inverse=True)
        details = {
            "weights": model.weights_[used].tolist(),
            "whiteners": model.precisions_cholesky_[used].tolist(),
        }
        return Partition(
            model.means_[used],
            np.arange(len(used)),
            details=details,
            labels=labels,
            parameters={"k": len(used), "covariance": model.covariance_type},
            fresh_k=fresh_k,
        )

    def predictor(self, form: Form, metric: Metric) -> Predictor:
        return lambda points: form.anchor_labels[_log_densities(form, points).argmax(axis=0)]

    def probabilities(self, form: Form, points: Points) -> Floats:
        return np.asarray(softmax(_log_densities(form, points), axis=0).max(axis=0))


def _fit(points: Points, k: int) -> Any:
    return mixture.GaussianMixture(
        k,
        covariance_type="full" if points.shape[1] <= _FULL_DIMENSIONS else "diag",
        reg_covar=_FLOOR * (points.var(axis=0).mean() or 1),
        n_init=3,
        random_state=0,
    ).fit(points)


def _least_bic(points: Points) -> int:
    """Stops once three more clusters have brought nothing. A cluster needs rows for its shape."""
    affordable = len(points) // (2 * min(points.shape[1], _FULL_DIMENSIONS) + 2)
    most = min(Search.high, max(affordable, Search.low), len(distinct(points).points))
    scores: dict[int, float] = {}
    best = 1
    for k in range(Search.low, most + 1):
        scores[k] = _fit(points, k).bic(points)
        best = min(scores, key=scores.__getitem__)
        if k - best >= _PATIENCE:
            break
    return best


def _log_densities(form: Form, points: Points) -> Floats:
    """For each cluster and row, the log of weight times density, but for a shared constant."""
    densities = np.empty((len(form.anchors), len(points)))
    for label, mean in enumerate(form.anchors):
        whitener = np.array(form.details["whiteners"][label])
        if whitener.ndim == 1:
            scales, whitened = whitener, (points - mean) * whitener
        else:
            scales, whitened = np.diag(whitener), np.einsum("ij,jk->ik", points - mean, whitener)
        height = np.log(form.details["weights"][label]) + np.log(scales).sum()
        densities[label] = height - squared_lengths(whitened) / 2
    return densities
