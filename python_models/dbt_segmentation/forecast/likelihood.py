"""Maximum likelihood, as both of the core's models need it."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import minimize

from dbt_segmentation.arrays import Floats


def most_likely(
    log_likelihood: Callable[[Floats], tuple[float, Floats]],
    starts: Sequence[Sequence[float]],
    bounds: Sequence[tuple[float, float]],
) -> Floats:
    """The positive parameters that maximise a mean log-likelihood, given with its gradient.

    L-BFGS on their logs, from each start. Where the data shows no variety between customers the
    maximum lies at infinity, and the bounds stop the search at a model that predicts the same.
    """

    def loss(logs: Floats) -> tuple[float, Floats]:
        parameters = np.exp(logs)
        value, gradient = log_likelihood(parameters)
        return -value, -gradient * parameters

    options = {"ftol": 1e-13, "gtol": 1e-8, "maxiter": 200}
    results = [
        minimize(loss, start, jac=True, method="L-BFGS-B", bounds=np.log(bounds), options=options)
        for start in np.log(starts)
    ]
    best: Floats = np.exp(min(results, key=lambda result: result.fun).x)
    return best
