"""Gamma-Gamma (Fader, Hardie and Lee, 2005): what a customer's next purchase is worth.

A customer's purchases are Gamma(p, nu), and across customers nu is Gamma(q, gamma). The answer
lies between the customer's own mean and the shop's, nearer their own the more they have bought.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaln, digamma

from dbt_segmentation.arrays import Floats
from dbt_segmentation.forecast.likelihood import most_likely


@dataclass(frozen=True)
class ValueModel:
    p: float
    q: float
    gamma: float

    @classmethod
    def fit(cls, purchases: Floats, spend: Floats, weight: Floats) -> "ValueModel":
        """From customers whose spend is above 0. The fit is the same in any currency."""
        share = weight / weight.sum()
        unit = float(np.exp(share @ np.log(spend / purchases)))
        spend = spend / unit
        counts, place = np.unique(purchases, return_inverse=True)
        count_share = np.bincount(place, share)
        share_of_purchases = share * purchases

        def log_likelihood(parameters: Floats) -> tuple[float, Floats]:
            p, excess, gamma = parameters
            q = 1 + excess
            own = -share_of_purchases @ np.log1p(gamma / spend)
            shop = -share @ np.log1p(spend / gamma)
            both = digamma(p * counts + q)
            gradient = [
                own + count_share @ (counts * (both - digamma(p * counts))),
                shop + count_share @ both - digamma(q),
                q / gamma - share @ ((p * purchases + q) / (gamma + spend)),
            ]
            return p * own + q * shop - count_share @ betaln(p * counts, q), np.array(gradient)

        # The shop's mean exists only for q above 1, so the search is for q - 1.
        bounds = [(1e-2, 1e4), (1e-2, 1e4), (1e-8, 1e8)]
        p, excess, gamma = most_likely(log_likelihood, [(2, 2, 1)], bounds).tolist()
        return cls(p, 1 + excess, gamma * unit)

    def expected(self, purchases: Floats, spend: Floats) -> Floats:
        return self.p * (self.gamma + spend) / (self.p * purchases + self.q - 1)
