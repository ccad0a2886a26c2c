"""Choose k from a sweep, and say why."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dbt_segmentation.algorithms.kmeans import Candidate
from dbt_segmentation.arrays import Floats

# A curve that sags less than this share of its height below its chord has no elbow.
_NEARLY_STRAIGHT = 0.1


@dataclass(frozen=True)
class Choice:
    k: int
    reason: str


def choose_k(candidates: Sequence[Candidate], low: int, high: int) -> Choice:
    """The elbow of the inertia curve within low..high, or the best silhouette if it has none."""
    curve = [candidate for candidate in candidates if candidate.k <= high]
    allowed = [candidate for candidate in curve if candidate.k >= low]
    if not allowed:
        k = min(candidates, key=lambda each: max(low - each.k, each.k - high)).k
        return Choice(k, f"The rows allow no k from {low} to {high}, and {k} is the nearest.")
    if len(allowed) == 1:
        k = allowed[0].k
        return Choice(k, f"{k} is the only k from {low} to {high} that the rows allow.")

    depths = depths_below_chord(
        np.array([each.k for each in curve], dtype=np.float64),
        np.array([each.inertia for each in curve]),
    )[-len(allowed) :]
    if depths.max() >= _NEARLY_STRAIGHT:
        k = allowed[int(depths.argmax())].k
        return Choice(k, f"The inertia curve bends most at {k}: further clusters gain less.")
    k = max(allowed, key=lambda each: -1 if each.silhouette is None else each.silhouette).k
    return Choice(
        k,
        f"The inertia curve has no clear elbow from {low} to {high}; {k} has the best silhouette.",
    )


def depths_below_chord(x: Floats, y: Floats) -> Floats:
    """How far each point lies below the line between the curve's ends, as a share of its height."""
    chord = np.interp(x, x[[0, -1]], y[[0, -1]])
    depths: Floats = (chord - y) / (np.ptp(y) or 1.0)
    return depths
