"""The whole forecast: the core's two models, averaged with their correction."""

import json
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_segmentation.arrays import Floats
from dbt_segmentation.forecast.buyers import Buyers, floats
from dbt_segmentation.forecast.correction import Correction
from dbt_segmentation.forecast.purchases import PurchaseModel
from dbt_segmentation.forecast.value import ValueModel

_YEAR = 365
_FEWEST_DAYS = 30
_FEWEST_REPEAT_BUYERS = 20
# The best customers are extreme in every trait, where a regression is least sure.
_MOST_RAISED = 2


class TooLittleDataError(Exception):
    """The message completes "There is no forecast, because"."""


class Forecast(NamedTuple):
    purchase_probability: Floats
    expected_purchases: Floats
    expected_revenue: Floats
    expected_year_revenue: Floats


@dataclass(frozen=True)
class Forecaster:
    days: int
    # How much busier the next days are than the rest of the year.
    season: float
    purchases: PurchaseModel
    value: ValueModel
    counts_first_purchase: bool
    correction: Correction | None = None
    # The correction's share of the answer.
    trust: float = 0.0
    # Brings the correction's total purchases to the core's. A busy or slow past need not last.
    level: float = 1.0

    @classmethod
    def fit(cls, snapshots: pa.Table, days: int, season: float = 1.0) -> "Forecaster":
        """From a sample of buyers, each with a `weight`, as they were on several dates.

        `snapshot` 0 is the date of the forecast. The others are earlier, and have the
        `later_purchases` of the `days` that followed them.
        """
        is_now = pc.equal(snapshots["snapshot"], 0)
        now, past = snapshots.filter(is_now), snapshots.filter(pc.invert(is_now))
        buyers, weight = Buyers.from_table(now), floats(now, "weight")
        core = cls.fit_core(buyers, weight, days, season)
        if not len(past):
            return core

        then = Buyers.from_table(past)
        usual = core.purchases.expected(*then.timing, days)
        correction = Correction.fit(
            core._traits(then, usual),
            core.purchases.probability(*then.timing, days),
            usual,
            floats(past, "later_purchases"),
            floats(past, "weight"),
            floats(past, "snapshot"),
        )
        usual = core.purchases.expected(*buyers.timing, days)
        multiplier = correction.multiplier(core._traits(buyers, usual))
        level = 1 / float(np.average(multiplier, weights=weight * usual))
        # Lessons from the shop's first weeks say little about customers of long standing.
        trust = min(0.5, float(then.tenure_days.max() / buyers.tenure_days.max()))
        return replace(core, correction=correction, trust=trust, level=level)

    @classmethod
    def fit_core(cls, buyers: Buyers, weight: Floats, days: int, season: float) -> "Forecaster":
        pays_again = (buyers.repeat_count > 0) & (buyers.repeat_spend > 0)
        if (history := buyers.tenure_days.max(initial=-1) + 1) < _FEWEST_DAYS:
            raise TooLittleDataError(
                f"it takes {_FEWEST_DAYS} days of orders, and these span {history:.0f}"
            )
        if (count := pays_again.sum()) < _FEWEST_REPEAT_BUYERS:
            raise TooLittleDataError(
                f"it takes {_FEWEST_REPEAT_BUYERS} customers who spent money again on a later day,"
                f" and these orders have {count}"
            )

        repeats, spend, first, share = (
            column[pays_again]
            for column in (buyers.repeat_count, buyers.repeat_spend, buyers.first_spend, weight)
        )
        value = ValueModel.fit(repeats, spend, share)

        def error(first_count: int) -> float:
            expected = value.expected(np.full_like(first, first_count), first_count * first.clip(0))
            return float(share @ (expected - spend / repeats) ** 2)

        # In some shops a first purchase foretells the later ones. In others it misleads.
        counts_first_purchase = error(first_count=1) < error(first_count=0)
        purchases = PurchaseModel.fit(*buyers.timing, weight)
        return cls(days, season, purchases, value, counts_first_purchase)

    def predict(self, buyers: Buyers) -> Forecast:
        """Each buyer's forecast, which depends on no other row."""
        usual = self.purchases.expected(*buyers.timing, self.days)
        year = self.purchases.expected(*buyers.timing, _YEAR)
        # In a busy season, time runs faster.
        busy_days = self.days * self.season
        probability = self.purchases.probability(*buyers.timing, busy_days)
        purchases = (
            usual if self.season == 1 else self.purchases.expected(*buyers.timing, busy_days)
        )

        if self.correction:
            traits = self._traits(buyers, usual)
            corrected = self.correction.probability(traits, probability)
            probability = probability + self.trust * (corrected - probability)
            multiplier = (self.level * self.correction.multiplier(traits)).clip(max=_MOST_RAISED)
            multiplier = 1 + self.trust * (multiplier - 1)
            purchases, year = purchases * multiplier, year * multiplier

        # What must hold of any count of days, which the separate models do not know.
        purchases = purchases.clip(max=self.days)
        year = year.clip(purchases, _YEAR)
        value = self._value(buyers)
        return Forecast(
            np.minimum(probability, purchases), purchases, purchases * value, year * value
        )

    def _value(self, buyers: Buyers) -> Floats:
        first = int(self.counts_first_purchase)
        spend = buyers.repeat_spend + first * buyers.first_spend
        return self.value.expected(buyers.repeat_count + first, spend.clip(0))

    def _traits(self, buyers: Buyers, usual_purchases: Floats) -> Floats:
        return np.stack(
            [
                np.ones_like(usual_purchases),
                np.log(usual_purchases.clip(1e-6)),
                np.log(self._value(buyers)),
                np.log1p(buyers.tenure_days - buyers.span_days),
                np.log1p(buyers.tenure_days),
                np.log1p(buyers.repeat_count),
                np.log1p(buyers.recent_count),
                buyers.repeat_count == 0,
            ]
        )

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Forecaster":
        values = json.loads(text)
        parts = {"purchases": PurchaseModel, "value": ValueModel, "correction": Correction}
        return cls(
            **values | {key: part(**values[key]) for key, part in parts.items() if values[key]}
        )
