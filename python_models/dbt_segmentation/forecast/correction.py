"""Ridge regressions that learn where the core went wrong on the shop's own past.

The core's prediction is each one's offset, so with little evidence it stands as it is.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from dbt_segmentation.arrays import Floats

_PENALTY = 40
# The core may rule a purchase out, or in. An offset must stay finite.
_DOUBT = 1e-6


@dataclass(frozen=True)
class Correction:
    """For each trait, its range in training and two slopes. The first trait is the constant 1."""

    lowest: list[float]
    highest: list[float]
    odds_slopes: list[float]
    purchase_slopes: list[float]

    @classmethod
    def fit(
        cls,
        traits: Floats,
        probability: Floats,
        purchases: Floats,
        actual: Floats,
        weight: Floats,
        snapshot: Floats,
    ) -> "Correction":
        """From traits (a row each), the core's two predictions and the purchases that followed."""
        is_on_date = snapshot == np.unique(snapshot)[:, None]
        # The snapshots overlap and hold the same people, so together they weigh as one.
        weight = weight / len(is_on_date)
        centre = traits @ weight / weight.sum()
        centre[0] = 0
        standard = traits - centre[:, None]
        # A trait that hardly varies says nothing, and must not be blown up.
        scale = np.maximum(np.sqrt(standard**2 @ weight / weight.sum()), 0.01)
        # Each date gets a lightly penalised level of its own, which is then dropped. So a busy or
        # slow spell of the whole shop is not taken for a trait's effect, or carried forward.
        standard = np.vstack([standard / scale[:, None], 3 * is_on_date])

        def unstandardised(slopes: Floats) -> list[float]:
            slopes = slopes[: len(scale)] / scale
            slopes[0] -= slopes @ centre
            return [float(slope) for slope in slopes]

        odds = _ridge(standard, _log_odds(probability), actual > 0, weight, is_count=False)
        # Frequent buyers vary more than Poisson allows, and would otherwise decide the fit.
        tempered = weight / (1 + purchases / 2)
        counts = _ridge(standard, np.log(purchases + _DOUBT), actual, tempered, is_count=True)
        ranges = traits.min(axis=1).tolist(), traits.max(axis=1).tolist()
        return cls(*ranges, unstandardised(odds), unstandardised(counts))

    def probability(self, traits: Floats, probability: Floats) -> Floats:
        corrected: Floats = expit(_log_odds(probability) + self._shift(traits, self.odds_slopes))
        return corrected

    def multiplier(self, traits: Floats) -> Floats:
        """What to multiply the core's purchases by."""
        return np.exp(self._shift(traits, self.purchase_slopes))

    def _shift(self, traits: Floats, slopes: list[float]) -> Floats:
        # Unlike a matrix product, this rounds alike wherever in a batch a customer stands.
        shift = np.zeros(traits.shape[1])
        for trait, low, high, slope in zip(traits, self.lowest, self.highest, slopes, strict=True):
            shift += slope * trait.clip(low, high)
        return shift


def _log_odds(probability: Floats) -> Floats:
    odds: Floats = logit(probability.clip(_DOUBT, 1 - _DOUBT))
    return odds


def _ridge(
    traits: Floats, offset: Floats, actual: np.ndarray, weight: Floats, is_count: bool
) -> Floats:
    """Poisson or logistic slopes, by Newton's method. scikit-learn's models take no offset."""
    share, penalty = weight / weight.sum(), _PENALTY / weight.sum()
    mean_of = np.exp if is_count else expit

    def loss(slopes: Floats) -> tuple[float, Floats]:
        linear = offset + slopes @ traits
        mean = mean_of(linear)
        misfit = (mean if is_count else np.logaddexp(0, linear)) - actual * linear
        gradient = traits @ (share * (mean - actual)) + penalty * slopes
        return share @ misfit + penalty * (slopes @ slopes) / 2, gradient

    def curvature(slopes: Floats) -> Floats:
        mean = mean_of(offset + slopes @ traits)
        variance = mean if is_count else mean * (1 - mean)
        matrix: Floats = (traits * (share * variance)) @ traits.T + penalty * np.eye(len(traits))
        return matrix

    start = np.zeros(len(traits))
    result = minimize(loss, start, jac=True, hess=curvature, method="trust-exact", tol=1e-8)
    return np.asarray(result.x)
