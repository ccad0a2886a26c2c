"""Axes in real units that stay readable when a few values are huge."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from dbt_segmentation.arrays import Floats
from dbt_segmentation.report import text
from dbt_segmentation.report.page import Spec

_BIN_COUNT = 30
_MOST_TICKS = 6


@dataclass(frozen=True)
class Scale:
    """A linear axis, or one in sign(x)·ln(1+|x|), which unlike Plotly's log takes 0 and refunds."""

    name: str
    low: float
    high: float
    is_log: bool = False
    is_whole: bool = False
    # For a column of years, those that enough customers share to be given in full.
    years: frozenset[float] | None = None

    def widened(self) -> "Scale":
        """With its ends rounded outwards, since each is one customer's value."""
        low, high = (
            end if end in (self.years or ()) else text.rounded_bound(end, is_upper)
            for end, is_upper in ((self.low, False), (self.high, True))
        )
        return replace(self, low=low, high=high)

    def rounded(self, value: float) -> float:
        value = round(value) if round(value) in (self.years or ()) else text.rounded(value)
        return float(min(self.high, max(self.low, value)))

    def show(self, value: float | None) -> str:
        is_plain = value is None or self.years is None
        return text.number(value) if is_plain else f"{self.rounded(value or 0):.0f}"

    def span(self, low: float, high: float) -> str:
        return " to ".join(dict.fromkeys(map(self.show, (low, high))))

    def place(self, value: float) -> float:
        place = math.copysign(math.log1p(abs(value)), value) if self.is_log else value
        return float(f"{place:.7g}")

    def axis(self) -> Spec:
        title = text.wrapped(self.name, 30, 2) + (" (log scale)" if self.is_log else "")
        axis: Spec = {"title": {"text": title}, "type": "linear"}
        if self.is_log and len(ticks := self.ticks()) > 1:
            axis |= {"tickvals": list(ticks), "ticktext": list(ticks.values())}
        elif self.is_whole and self.high - self.low < _MOST_TICKS:
            axis["dtick"] = 1
        return axis

    def ticks(self, most: int = _MOST_TICKS) -> dict[float, str]:
        """Labels by their place: round values that lie well apart, the roundest first."""
        gap = (self.place(self.high) - self.place(self.low)) / (most + 1)
        powers = [10.0**power for power in range(18, -1 if self.is_whole else -5, -1)]
        candidates = [
            sign * digit * power for digit in (1, 5, 2, 3) for power in powers for sign in (1, -1)
        ]
        ticks: dict[float, str] = {}
        for value in [0.0, *(candidates if self.is_log else []), self.low, self.high]:
            place = self.place(value)
            if self.low <= value <= self.high and all(abs(place - tick) > gap for tick in ticks):
                ticks[place] = _short(value) if self.years is None else self.show(value)
        return dict(sorted(ticks.items()))

    def edges(self) -> Floats:
        """Histogram bins, about equally wide on the axis, and no finer than rounded values."""
        if self.low == self.high:
            return np.array([self.low - 0.5, self.low + 0.5])
        if self.is_whole and (not self.is_log or self.high - self.low < _BIN_COUNT):
            step = math.ceil((self.high - self.low + 1) / _BIN_COUNT)
            starts = np.arange(self.low, self.high + 1, step)
        else:
            starts = np.linspace(self.place(self.low), self.place(self.high), _BIN_COUNT, False)
            starts = np.sign(starts) * np.expm1(np.abs(starts)) if self.is_log else starts
        inner = [self.rounded(round(start) if self.is_whole else start) for start in starts[1:]]
        edges = np.unique([self.low, *inner, self.high + self.is_whole])
        return edges - 0.5 * self.is_whole

    def bin_names(self) -> list[str]:
        inset = 0.5 * self.is_whole
        return [self.span(low + inset, high - inset) for low, high in pairwise(self.edges())]


def _short(value: float) -> str:
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:.3g}{suffix}"
    return text.number(value)
