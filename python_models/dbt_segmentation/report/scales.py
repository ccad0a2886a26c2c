"""Axes in real units that stay readable when a few values are huge."""

import math
from dataclasses import dataclass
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

    def place(self, value: float) -> float:
        place = math.copysign(math.log1p(abs(value)), value) if self.is_log else value
        return float(f"{place:.7g}")

    def axis(self) -> Spec:
        title = text.wrapped(self.name, 40, 1) + (" (log scale)" if self.is_log else "")
        axis: Spec = {"title": {"text": title}, "type": "linear"}
        if self.is_log and len(ticks := self._ticks()) > 1:
            axis["tickvals"] = [self.place(tick) for tick in ticks]
            axis["ticktext"] = [_short(tick) for tick in ticks]
        elif self._is_count and self.high - self.low < _MOST_TICKS:
            axis["dtick"] = 1
        return axis

    def edges(self) -> Floats:
        """Histogram bins in real units, equally wide on the axis. None splits a whole number."""
        if self._is_count:
            return np.arange(self.low - 0.5, self.high + 1)
        if self.low == self.high:
            return np.array([self.low - 0.5, self.low + 0.5])
        if self.is_whole and not self.is_log:
            step = math.ceil((self.high - self.low + 1) / _BIN_COUNT)
            return np.arange(self.low - 0.5, self.high + step, step)
        edges = np.linspace(self.place(self.low), self.place(self.high), _BIN_COUNT + 1)
        if self.is_log:
            edges = np.sign(edges) * np.expm1(np.abs(edges))
        edges[0], edges[-1] = self.low, self.high
        if self.is_whole:
            edges = np.append(self.low - 0.5, np.floor(edges[1:]) + 0.5)
        return np.unique(edges)

    def bin_names(self) -> list[str]:
        inset, show = (0.5, text.exact) if self.is_whole else (0, text.number)
        ends = [(show(low + inset), show(high - inset)) for low, high in pairwise(self.edges())]
        return [low if low == high else f"{low} to {high}" for low, high in ends]

    @property
    def _is_count(self) -> bool:
        return self.is_whole and self.high - self.low <= _BIN_COUNT

    def _ticks(self) -> list[float]:
        """Round values that lie well apart on the axis, the roundest first."""
        gap = (self.place(self.high) - self.place(self.low)) / (_MOST_TICKS + 1)
        powers = [10.0**power for power in range(18, -1 if self.is_whole else -5, -1)]
        candidates = [
            sign * digit * power for digit in (1, 5, 2, 3) for power in powers for sign in (1, -1)
        ]
        ticks: list[float] = []
        for value in [0.0, *candidates, self.low, self.high]:
            if self.low <= value <= self.high and all(
                abs(self.place(value) - self.place(tick)) > gap for tick in ticks
            ):
                ticks.append(value)
        return sorted(ticks)


def _short(value: float) -> str:
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:.3g}{suffix}"
    return text.number(value)
