"""Compress many rows into a few weighted cells."""

from dataclasses import dataclass

import numpy as np

from dbt_segmentation.algorithms.rows import blocks, distinct, group_sums
from dbt_segmentation.arrays import Floats, Integers, Points


@dataclass(frozen=True)
class Cells:
    """Each cell's mean, its rows' mean squared distance from that, and its row count."""

    centres: Points
    variances: Floats
    sizes: Integers


def exact_cells(points: Points, limit: int) -> Cells | None:
    """One cell for each distinct row, or None if there are more than `limit`."""
    # A prefix usually settles it, without a sort of every row.
    if len(points) > 2 * limit and len(distinct(points[: 2 * limit]).points) > limit:
        return None
    rows = distinct(points)
    if len(rows.points) > limit:
        return None
    return Cells(rows.points, np.zeros(len(rows.points)), rows.counts)


def describe(points: Points, groups: Integers) -> tuple[Points, Points, Integers]:
    """Each group's mean, its sum of squared deviations along each axis, and its size."""
    sizes = np.bincount(groups)
    centres = group_sums(points, groups, len(sizes)) / np.maximum(sizes, 1)[:, None]
    scatter = np.zeros_like(centres)
    for block in blocks(len(points), points.shape[1], 1 << 21):
        deviations = centres.take(groups[block], axis=0)
        deviations -= points[block]
        scatter += group_sums(np.square(deviations, out=deviations), groups[block], len(sizes))
    return centres, scatter, sizes


def divide(
    points: Points, groups: Integers, target: int, importance: Floats | None = None
) -> tuple[Cells, Integers]:
    """Split groups, numbered from 0, into about `target` cells. Also gives each row's cell.

    Each round halves the cells with the most scatter, at the mean of their widest axis, so cells
    are small where rows are many and an outlier gets its own. `importance` weighs each starting
    group's scatter. O(n d log target).
    """
    flat = np.ascontiguousarray(points).ravel()
    row_starts = np.arange(len(points)) * points.shape[1]
    centres, scatter, sizes = describe(points, groups)
    weights = np.ones(len(sizes)) if importance is None else importance
    while len(sizes) < 0.9 * target:
        count = len(sizes)
        scores = scatter.sum(axis=1) * weights
        widest = np.argsort(-scores, kind="stable")[: target - count]
        widest = widest[scores[widest] > 0.5 * scores.sum() / target]

        axes = scatter.argmax(axis=1)
        cuts = np.full(count, np.inf)
        cuts[widest] = centres[widest, axes[widest]]
        halves = 2 * groups + (flat.take(row_starts + axes.take(groups)) > cuts.take(groups))
        is_used = np.bincount(halves, minlength=2 * count) > 0
        if is_used.sum() == count:
            break
        groups = (np.cumsum(is_used) - 1).take(halves)
        weights = np.repeat(weights, 2)[is_used]
        centres, scatter, sizes = describe(points, groups)
    return Cells(centres, scatter.sum(axis=1) / sizes, sizes), groups
