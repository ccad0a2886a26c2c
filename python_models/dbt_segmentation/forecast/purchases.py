"""MBG/NBD (Batislam, Denizel and Filiztekin, 2007): how often customers buy, and when they stop.

A customer buys at a steady rate, and after any purchase, the first included, may stop for good.
Across customers the rate is Gamma(r, alpha) and the chance of stopping is Beta(a, b).

Each customer is three numbers: `repeats`, their purchases after the first; `span`, the days from
the first to the last; and `tenure`, the days from the first until now.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import betaln, digamma, expit, gammaln

from dbt_segmentation.arrays import Floats, Integers
from dbt_segmentation.forecast.likelihood import most_likely

_TERMS_AT_ONCE = 16
_NEGLIGIBLE = 1e-12


@dataclass(frozen=True)
class PurchaseModel:
    r: float
    alpha: float
    a: float
    b: float

    @classmethod
    def fit(cls, repeats: Floats, span: Floats, tenure: Floats, weight: Floats) -> "PurchaseModel":
        """Each step of the search costs one pass over the distinct rows."""
        (repeats, span, tenure), row = _distinct(repeats, span, tenure)
        share = np.bincount(row, weight) / weight.sum()
        counts, place = np.unique(repeats, return_inverse=True)
        count_share = np.bincount(place, share)

        def log_likelihood(parameters: Floats) -> tuple[float, Floats]:
            r, alpha, a, b = parameters
            shape = r + repeats
            log_now, log_last = np.log(alpha + tenure), np.log(alpha + span)
            stopped_odds = np.log(a / (b + counts))[place] + shape * (log_now - log_last)
            stopped = share * expit(stopped_odds)
            active = share - stopped
            by_count = gammaln(r + counts) - gammaln(r) + betaln(a, b + counts + 1) - betaln(a, b)
            by_row = np.logaddexp(0, stopped_odds) - shape * log_now
            both = digamma(a + b) - count_share @ digamma(a + b + counts + 1)
            gradient = [
                count_share @ digamma(r + counts)
                - digamma(r)
                + np.log(alpha)
                - active @ log_now
                - stopped @ log_last,
                r / alpha - shape @ (active / (alpha + tenure) + stopped / (alpha + span)),
                both + stopped.sum() / a,
                both
                + count_share @ digamma(b + counts + 1)
                - digamma(b)
                - stopped @ (1 / (b + repeats)),
            ]
            return count_share @ by_count + share @ by_row + r * np.log(alpha), np.array(gradient)

        gap = max(1.0, (share @ tenure) / (share @ repeats))
        starts = [(1, gap, 1, 3), (0.3, max(1, gap / 10), 0.5, 0.5), (3, 3 * gap, 0.1, 10)]
        # A purchase is a day, so alpha need not be under one. That bounds the series below.
        bounds = [(1e-4, 1e3), (1, 1e8), (1e-4, 1e3), (1e-4, 1e5)]
        return cls(*most_likely(log_likelihood, starts, bounds).tolist())

    def probability(self, repeats: Floats, span: Floats, tenure: Floats, days: float) -> Floats:
        """The chance of a purchase in the next days."""
        log_none = -(self.r + repeats) * np.log1p(days / (self.alpha + tenure))
        chance: Floats = -np.expm1(log_none) * self._active(repeats, span, tenure)
        return chance

    def expected(self, repeats: Floats, span: Floats, tenure: Floats, days: float) -> Floats:
        """The mean number of purchases in the next days."""
        (counts, tenures), row = _distinct(repeats, tenure)
        if_active = self._expected_if_active(counts, tenures, days)[row]
        return if_active * self._active(repeats, span, tenure)

    def _active(self, repeats: Floats, span: Floats, tenure: Floats) -> Floats:
        silence = (self.r + repeats) * np.log1p((tenure - span) / (self.alpha + span))
        chance: Floats = expit(np.log((self.b + repeats) / self.a) - silence)
        return chance

    def _expected_if_active(self, repeats: Floats, tenure: Floats, days: float) -> Floats:
        """The sum over n of P(n chances to buy) * (purchases made of n chances before stopping).

        The chances are negative binomial. Every term is positive, so nothing cancels or overflows
        as it does in the usual hypergeometric form. The cost is the likely number of chances.
        """
        shape, b = self.r + repeats, self.b + repeats + 1
        ratio = days / (self.alpha + tenure + days)
        log_chance = shape * np.log1p(-ratio)
        staying, made, total = np.ones_like(b), np.zeros_like(b), np.zeros_like(b)
        rows, n = np.arange(len(b)), np.arange(1.0, _TERMS_AT_ONCE + 1)[:, None]
        while len(rows):
            growth = (shape[rows] + n - 1) / n * ratio[rows]
            log_chances = log_chance[rows] + np.log(growth).cumsum(axis=0)
            stays = (b[rows] + n - 1) / (self.a + b[rows] + n - 1)
            stayings = staying[rows] * stays.cumprod(axis=0)
            mades = made[rows] + (stayings / stays).cumsum(axis=0)
            terms = np.exp(log_chances) * mades
            total[rows] += terms.cumsum(axis=0)[-1]
            log_chance[rows], staying[rows], made[rows] = log_chances[-1], stayings[-1], mades[-1]
            rows = rows[(growth[-1] >= 1) | (terms[-1] > _NEGLIGIBLE * total[rows])]
            n = n + _TERMS_AT_ONCE
        return total


def _distinct(*columns: Floats) -> tuple[list[Floats], Integers]:
    """The distinct rows of these columns, and each row's place among them."""
    codes = [pd.factorize(column)[0] for column in columns]
    row, keys = pd.factorize(np.ravel_multi_index(codes, [code.max() + 1 for code in codes]))
    example = np.empty(len(keys), dtype=np.int64)
    example[row] = np.arange(len(row))
    return [column[example] for column in columns], row
