"""Compress many rows into a few weighted cells."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from dbt_segmentation.arrays import Floats, Integers, Mask, Points
from dbt_segmentation.kernels.rows import blocks, distinct, group_sums

_CELL_DIMENSIONS = 4
_COARSE_CELLS = 1_000
_FINE_PER_COARSE = 8
_COARSE_SAMPLE = 2_000
_FINE_SAMPLE = 16_000
_REMOTE_ROWS = 100


@dataclass(frozen=True)
class Cells:
    """Each cell's mean, its rows' mean squared distance from that, and its row count."""

    centres: Points
    variances: Floats
    sizes: Integers


def distinct_cells(points: Points) -> Cells:
    """One cell for each distinct row."""
    rows = distinct(points)
    return Cells(rows.points, np.zeros(len(rows.points)), rows.counts)


def exact_cells(points: Points, limit: int) -> Cells | None:
    """One cell for each distinct row, or None if there are more than `limit`."""
    # A prefix usually settles it, without a sort of every row.
    if len(points) > 2 * limit and len(distinct(points[: 2 * limit]).points) > limit:
        return None
    cells = distinct_cells(points)
    return cells if len(cells.sizes) <= limit else None


def _describe(points: Points, groups: Integers) -> tuple[Points, Points, Integers]:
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
    points: Points, groups: Integers, quotas: Integers, owners: Integers | None = None
) -> tuple[Cells, Integers]:
    """Split each group, numbered from 0, into about its quota of cells. Also gives each row's cell.

    Each round halves the cells with the most scatter, at the mean of their widest axis, so cells
    are small where rows are many and an outlier gets its own. O(n d log quota).

    To go on from an earlier division, pass its cells as the groups, and for each cell the quota
    that it counts towards as `owners`, ascending.
    """
    flat = np.ascontiguousarray(points).ravel()
    row_starts = np.arange(len(points)) * points.shape[1]
    owners = np.arange(len(quotas)) if owners is None else owners
    while True:
        centres, scatter, sizes = _describe(points, groups)
        cells = Cells(centres, scatter.sum(axis=1) / sizes, sizes)
        chosen = _worth_halving(scatter.sum(axis=1), owners, quotas)
        if not len(chosen):
            return cells, groups
        axes = scatter.argmax(axis=1)
        cuts = np.full(len(sizes), np.inf)
        cuts[chosen] = centres[chosen, axes[chosen]]
        halves = 2 * groups + (flat.take(row_starts + axes.take(groups)) > cuts.take(groups))
        is_used = np.bincount(halves, minlength=2 * len(sizes)) > 0
        # Identical rows can have a scatter, from the rounding of their mean.
        if is_used.sum() == len(sizes):
            return cells, groups
        groups = (np.cumsum(is_used) - 1).take(halves)
        owners = np.repeat(owners, 2)[is_used]


def _worth_halving(scatters: Floats, owners: Integers, quotas: Integers) -> Integers:
    """The cells that hold more than their share of their owner's scatter, within its quota."""
    counts = np.bincount(owners)
    room = np.where(counts < 0.9 * quotas, quotas - counts, 0)
    order = np.lexsort((-scatters, owners))
    # Cells stay sorted by owner, so a position in `order` has the owner of that position.
    ranks = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
    least = 0.5 * np.bincount(owners, scatters) / quotas
    chosen: Integers = order[(ranks < room[owners]) & (scatters[order] > least[owners])]
    return chosen


def compress(points: Points, largest_k: int) -> tuple[Cells, Cells]:
    """Coarse and fine stand-ins for the rows: cells in few dimensions, samples in many."""
    has_varied_prefix = exact_cells(points[:_COARSE_SAMPLE], 4 * largest_k) is None
    if points.shape[1] > _CELL_DIMENSIONS and has_varied_prefix:
        middle = np.median(points[:_COARSE_SAMPLE], axis=0)
        remoteness = cdist(middle[None], points, "sqeuclidean")[0]
        is_remote = remoteness > np.partition(remoteness, -_REMOTE_ROWS)[-_REMOTE_ROWS]
        return _sample(points, is_remote, _COARSE_SAMPLE), _sample(points, is_remote, _FINE_SAMPLE)
    coarse_quota = np.array([max(_COARSE_CELLS, 4 * largest_k)])
    coarse, groups = divide(points, np.zeros(len(points), dtype=np.int64), coarse_quota)
    fine, _ = divide(points, groups, _FINE_PER_COARSE * coarse_quota, np.zeros_like(coarse.sizes))
    return coarse, fine


def _sample(points: Points, is_remote: Mask, size: int) -> Cells:
    """A prefix that stands for most rows, and each remote row, which a prefix could miss."""
    ordinary = np.flatnonzero(~is_remote)
    weight = max(1, len(ordinary) // size)
    prefix = distinct_cells(points[ordinary[: len(ordinary) // weight]])
    remote = points[is_remote]
    sizes = np.append(prefix.sizes * weight, np.ones(len(remote), dtype=np.int64))
    return Cells(np.vstack([prefix.centres, remote]), np.zeros(len(sizes)), sizes)
