"""Exact DBSCAN core points and their clusters in few dimensions, without listing neighbours.

In a grid of side eps / sqrt(d), any two points of a cell are neighbours. So a cell that holds
min_samples rows is all core, and clusters can be joined cell by cell.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

from dbt_segmentation.arrays import Floats, Integers, Mask, Points
from dbt_segmentation.kernels.neighbours import SLACK, build_tree, count_within, query
from dbt_segmentation.kernels.rows import (
    blocks,
    distinct,
    sort_by_key,
    squared_distances,
    squared_lengths,
)

_FEW_NEIGHBOURS = 24
_FEW_SEEKERS = 1_000
_QUICK_LINKS = 6
_SMALL_CLUSTER = 200
_PAIRS_PER_CELL = 64
_BLOCK_SIZE = 1 << 20


@dataclass(frozen=True)
class Grid:
    """Row numbers sorted by cell, and where each cell's run of them starts and how long it is."""

    points: Points
    eps: float
    order: Integers
    starts: Integers
    lengths: Integers

    @classmethod
    def build(cls, points: Points, eps: float) -> "Grid":
        order, starts = sort_by_key(_cell_keys(points, eps).view(np.uint64))
        return cls(points, eps, order, starts, np.diff(starts, append=len(order)))

    def keep(self, is_kept: Mask) -> "Grid":
        """The same grid with only some of the points."""
        is_kept = is_kept.take(self.order)
        lengths = np.add.reduceat(is_kept, self.starts, dtype=np.int64)
        lengths = lengths[lengths > 0]
        return Grid(
            self.points, self.eps, self.order[is_kept], np.cumsum(lengths) - lengths, lengths
        )

    def leaders(self) -> Points:
        """One point of each cell."""
        return self.points.take(self.order[self.starts], axis=0)

    def boxes(self) -> tuple[Points, Points]:
        """The lowest and the highest corner of each cell's points."""
        lows, highs = np.empty((2, len(self.starts), self.points.shape[1]))
        for axis, column in enumerate(self.points.T):
            ordered = column[self.order]
            lows[:, axis] = np.minimum.reduceat(ordered, self.starts)
            highs[:, axis] = np.maximum.reduceat(ordered, self.starts)
        return lows, highs

    def rows_in(self, cells: Integers, most: int | None = None) -> Integers:
        """The rows of these cells, cell after cell, and at most `most` of each."""
        lengths = self.lengths[cells] if most is None else np.minimum(self.lengths[cells], most)
        offsets = self.starts[cells] - (np.cumsum(lengths) - lengths)
        rows: Integers = self.order[np.repeat(offsets, lengths) + np.arange(lengths.sum())]
        return rows

    def cells_near(self, points: Points) -> Integers:
        """Cells that include every one with a point within eps of these points."""
        if len(points) > len(self.order) // 4:
            return np.arange(len(self.starts))
        distances, _ = query(build_tree(points), self.leaders(), 1, 2 * self.eps)
        return np.flatnonzero(np.isfinite(distances))


def find_cores(grid: Grid, counts: Integers, min_samples: int) -> Mask:
    """Which points have min_samples rows within eps. Only those in sparse cells need a search."""
    is_sparse = np.add.reduceat(counts.take(grid.order), grid.starts) < min_samples
    doubtful = grid.rows_in(np.flatnonzero(is_sparse))
    # A few points of each nearby cell settle most, and spare a tree of the dense cells.
    for most in (min_samples, None):
        if not len(doubtful):
            break
        seekers = grid.points.take(doubtful, axis=0)
        cells = grid.cells_near(seekers)
        nearby = grid.rows_in(cells, most)
        rows = np.repeat(nearby, np.minimum(counts[nearby], min_samples))
        tree = build_tree(grid.points.take(rows, axis=0))
        doubtful = doubtful[~_has_neighbours(tree, seekers, grid.eps, min_samples)]
        if len(nearby) == grid.lengths[cells].sum():
            break
    is_core = np.ones(len(counts), dtype=np.bool_)
    is_core[doubtful] = False
    return is_core


def _has_neighbours(tree: cKDTree, seekers: Points, eps: float, enough: int) -> Mask:
    """Whether each seeker has enough of the tree's points within eps."""
    if enough <= _FEW_NEIGHBOURS:
        is_met = np.empty(len(seekers), dtype=np.bool_)
        for block in blocks(len(seekers), enough, _BLOCK_SIZE):
            farthest = query(tree, seekers[block], enough, eps)[1][:, -1]
            is_found = farthest < tree.n
            each = np.arange(block.start, block.stop)
            squared = squared_distances(seekers, each, tree.data, farthest * is_found)
            is_met[block] = is_found & (squared <= eps * eps)
        return is_met

    # Counting many is slow, so one seeker answers for all those within a margin of it, if it has
    # enough within eps less the margin, or too few even within eps plus the margin.
    is_met = np.zeros(len(seekers), dtype=np.bool_)
    pending = np.arange(len(seekers))
    for margin in eps / 2.0 ** np.arange(2, 8):
        if len(pending) < _FEW_SEEKERS:
            break
        grid = Grid.build(seekers[pending], margin)
        leaders = grid.leaders()
        if len(leaders) > len(pending) // 3:
            break
        are_all_met = count_within(tree, leaders, eps - margin) >= enough
        is_open = ~are_all_met
        is_open[is_open] = count_within(tree, leaders[is_open], eps + margin) >= enough
        is_met[pending[grid.rows_in(np.flatnonzero(are_all_met))]] = True
        pending = pending[grid.rows_in(np.flatnonzero(is_open))]
    is_met[pending] = count_within(tree, seekers[pending], eps) >= enough
    return is_met


def connect(grid: Grid) -> Integers:
    """A cluster number for each cell of a grid of core points.

    One point of each cell makes nearly every link. Pairs of cells that are still apart, and whose
    bounding boxes are within eps, are then tested exactly.
    """
    leaders = grid.leaders()
    clusters = np.arange(len(leaders))
    tree = build_tree(leaders)
    for block in blocks(len(leaders), _QUICK_LINKS, _BLOCK_SIZE):
        distances, found = query(tree, leaders[block], _QUICK_LINKS, grid.eps)
        is_link = distances * SLACK < grid.eps
        clusters = join(clusters, block.start + np.nonzero(is_link)[0], found[is_link])
    if not clusters.any():
        return clusters

    for left, right in _open_pairs(*grid.boxes(), clusters, grid.eps):
        is_apart = clusters[left] != clusters[right]
        left, right = left[is_apart], right[is_apart]
        is_link = squared_distances(leaders, left, leaders, right) <= grid.eps * grid.eps
        clusters = join(clusters, left[is_link], right[is_link])
        is_apart = clusters[left] != clusters[right]
        left, right = left[is_apart], right[is_apart]
        is_link = _touch(grid, left, right)
        clusters = join(clusters, left[is_link], right[is_link])
    return clusters


def join(clusters: Integers, left: Integers, right: Integers) -> Integers:
    """Renumber from 0 so that each left item shares a cluster with its right one."""
    if not len(left):
        return clusters
    count = int(clusters.max()) + 1
    links = coo_array((np.ones(len(left)), (clusters[left], clusters[right])), shape=(count, count))
    joined: Integers = connected_components(links, directed=False)[1].astype(np.int64)[clusters]
    return joined


def _cell_keys(points: Points, eps: float) -> Integers:
    """One number for each cell, small enough to sort with a row number packed under it."""
    # The margin absorbs the rounding of positions up to 2**30.
    side = eps / np.sqrt(points.shape[1]) * (1 - 1e-6)
    room = 1 << (63 - len(points).bit_length())
    keys = np.zeros(len(points), dtype=np.int64)
    key_count = 1
    for column in points.T:
        positions = _positions(np.ascontiguousarray(column), side)
        width = int(positions.max()) + 1
        if key_count * width > room:
            ranks = distinct(np.column_stack([keys, positions]).astype(np.float64))
            keys, key_count = ranks.inverse, len(ranks.points)
        else:
            keys *= width
            keys += positions
            key_count *= width
    return keys


def _positions(values: Floats, side: float) -> Integers:
    """Number the intervals of this length along one axis."""
    low = float(values.min())
    if (values.max() - low) / 2**30 < side:
        return ((values - low) / side).astype(np.int64)
    # A far outlier or a tiny eps: start afresh after each gap, so that no position is large.
    levels, inverse = np.unique(values, return_inverse=True)
    is_start = np.append(True, np.diff(levels) > side)
    offsets = levels - levels[is_start][np.cumsum(is_start) - 1]
    steps = np.floor(offsets / side)
    positions: Integers = np.cumsum(is_start | (np.diff(steps, prepend=0) != 0))[inverse]
    return positions


def _open_pairs(
    lows: Points, highs: Points, clusters: Integers, eps: float
) -> Iterator[tuple[Integers, Integers]]:
    """Blocks of pairs of cells in different clusters whose boxes are within eps, each pair once."""
    centres = (lows + highs) / 2
    diameter = np.sqrt(squared_lengths(np.maximum(highs - centres, centres - lows)).max()) * 2
    for seekers, targets in _sides(clusters):
        tree = build_tree(centres.take(targets, axis=0))
        for block in blocks(len(seekers), _PAIRS_PER_CELL, _BLOCK_SIZE):
            pairs = build_tree(centres.take(seekers[block], axis=0)).sparse_distance_matrix(
                tree, (eps + diameter) * SLACK, output_type="ndarray"
            )
            left, right = seekers[block][pairs["i"]], targets[pairs["j"]]
            is_open = clusters[left] != clusters[right]
            if seekers is targets:
                is_open &= left < right
            left, right = left[is_open], right[is_open]
            gaps = np.maximum(np.maximum(lows[left] - highs[right], lows[right] - highs[left]), 0)
            is_near = squared_lengths(gaps) <= eps * eps
            yield left[is_near], right[is_near]


def _sides(clusters: Integers) -> Iterator[tuple[Integers, Integers]]:
    """Pairs of sets of cells that between them cover every pair of clusters.

    Nearly all close pairs lie inside the large clusters. Setting each of those against the
    remaining cells, in turn, never lists them.
    """
    sizes = np.bincount(clusters)
    remaining = np.arange(len(clusters))
    for cluster in np.argsort(-sizes, kind="stable")[:-1]:
        if sizes[cluster] < max(len(remaining) // 16, _SMALL_CLUSTER):
            yield remaining, remaining
            return
        is_inside = clusters[remaining] == cluster
        inside, remaining = remaining[is_inside], remaining[~is_inside]
        yield remaining, inside


def _touch(grid: Grid, left: Integers, right: Integers) -> Mask:
    """Whether each pair of cells has two points within eps.

    Each point of the smaller cell seeks its nearest in the larger. One tree serves every pair: an
    extra coordinate sets the cells too far apart for a search to stray into another.
    """
    is_touching = np.zeros(len(left), dtype=np.bool_)
    if not len(left):
        return is_touching
    is_smaller = grid.lengths[left] <= grid.lengths[right]
    smaller, larger = np.where(is_smaller, left, right), np.where(is_smaller, right, left)
    targets = np.unique(larger)
    target_points = grid.points[grid.rows_in(targets)]
    floors = 2 * grid.eps * np.repeat(targets, grid.lengths[targets])
    tree = build_tree(np.column_stack([target_points, floors]))

    batches = np.cumsum(grid.lengths[smaller]) // _BLOCK_SIZE
    for batch in np.split(np.arange(len(left)), np.flatnonzero(np.diff(batches)) + 1):
        pairs = np.repeat(batch, grid.lengths[smaller[batch]])
        seekers = grid.points[grid.rows_in(smaller[batch])]
        lifted = np.column_stack([seekers, 2 * grid.eps * larger[pairs]])
        distances, found = query(tree, lifted, 1, grid.eps)
        hits = np.flatnonzero(np.isfinite(distances))
        squared = squared_distances(seekers, hits, target_points, found[hits, 0])
        is_touching[pairs[hits[squared <= grid.eps * grid.eps]]] = True
    return is_touching
