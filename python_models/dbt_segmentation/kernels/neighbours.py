"""Exact nearest-neighbour search: a k-d tree in few dimensions, matrix products in many."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from dbt_segmentation.arrays import Floats, Integers, Mask, Points
from dbt_segmentation.kernels.rows import blocks, squared_distances, squared_lengths

TREE_DIMENSIONS = 8
# Widens a search radius past any rounding, so that an exact test can follow.
SLACK = 1 + 1e-9

_FEW_ANCHORS = 32
_THREADED_QUERIES = 4_000
_SCAN_BLOCK_SIZE = 1 << 20


def build_tree(points: Points) -> cKDTree:
    """A k-d tree that splits at midpoints, which builds twice as fast as one split at medians."""
    return cKDTree(points, balanced_tree=False, compact_nodes=False)


def query(tree: cKDTree, points: Points, count: int, reach: float) -> tuple[Floats, Integers]:
    """Distances to, and rows of, each point's `count` nearest. One out of reach is at infinity."""
    distances, rows = tree.query(
        points,
        k=count,
        # The tree squares its bound and excludes it, so the bound must not round to zero.
        distance_upper_bound=max(reach * SLACK, 1e-150),
        workers=_workers(points),
    )
    return distances.reshape(-1, count), rows.reshape(-1, count)


def count_within(tree: cKDTree, points: Points, reach: float) -> Integers:
    """How many of the tree's points are within reach of each point."""
    counts: Integers = tree.query_ball_point(
        points, reach, return_length=True, workers=_workers(points)
    )
    return counts


def _workers(points: Points) -> int:
    return -1 if len(points) >= _THREADED_QUERIES else 1


class Index:
    """Searches a set of anchors. Ties go to the earlier anchor, whichever method runs."""

    def __init__(self, anchors: Points) -> None:
        self.anchors = anchors
        self._has_tree = anchors.shape[1] <= TREE_DIMENSIONS

    def nearest(self, points: Points, reach: float = np.inf) -> Integers:
        """The row of each point's nearest anchor, or -1 if none is within reach."""
        rows = np.full(len(points), -1)
        if len(self.anchors) == 0 or len(points) == 0:
            return rows
        if len(self.anchors) <= _FEW_ANCHORS:
            for block in blocks(len(points), len(self.anchors)):
                rows[block] = cdist(points[block], self.anchors, "sqeuclidean").argmin(axis=1)
        elif self._has_tree:
            # Points that follow their neighbours find the tree's nodes still in the cache.
            order = build_tree(points).indices
            rows[order] = self._nearest_by_tree(points[order], reach, 2)
        else:
            rows = self._nearest_by_scan(points)
        if np.isfinite(reach):
            squared = squared_distances(points, np.arange(len(points)), self.anchors, rows)
            rows[squared > reach * reach] = -1
        return rows

    def several_nearest(self, points: Points, count: int) -> Integers:
        """The rows of each point's `count` nearest anchors, in no set order."""
        if self._has_tree:
            return query(self._tree, points, count, np.inf)[1]
        rows = np.empty((len(points), count), dtype=np.int64)
        for block in blocks(len(points), len(self.anchors)):
            squared = cdist(points[block], self.anchors, "sqeuclidean")
            rows[block] = np.argpartition(squared, count - 1, axis=1)[:, :count]
        return rows

    def shortlist(self, points: Points, count: int) -> Integers:
        """As `several_nearest`, but faster in many dimensions, where it may mistake near ties."""
        if self._has_tree:
            return self.several_nearest(points, count)
        rows = np.empty((len(points), count), dtype=np.int64)
        for block, scores, _ in self._scan(points):
            for rank in range(count):
                rows[block, rank] = scores.argmin(axis=1)
                scores[np.arange(len(scores)), rows[block, rank]] = np.inf
        return rows

    def within(self, points: Points, reach: float) -> Iterator[tuple[slice, Mask]]:
        """For each block of points, which anchors are within reach of each. O(points x anchors)."""
        radius = min(reach / self._frame[1], 1e15)
        for block, scores, lengths in self._scan(points):
            error = self._rounding_error(lengths, radius)
            bound = radius * radius - lengths * lengths
            is_near = scores <= (bound + error).astype(np.float32)[:, None]
            is_sure = scores < (bound - error).astype(np.float32)[:, None]
            left, right = np.divmod(np.flatnonzero(is_near ^ is_sure), len(self.anchors))
            squared = squared_distances(points[block], left, self.anchors, right)
            is_near[left, right] = squared <= reach * reach
            yield block, is_near

    @cached_property
    def _tree(self) -> cKDTree:
        return build_tree(self.anchors)

    def _nearest_by_tree(self, points: Points, reach: float, count: int) -> Integers:
        nearest = np.empty(len(points), dtype=np.int64)
        for block in blocks(len(points), count, _SCAN_BLOCK_SIZE):
            distances, rows = query(self._tree, points[block], count, reach)
            is_tied = distances == distances[:, :1]
            found = np.where(is_tied, rows, len(self.anchors)).min(axis=1)
            is_found = np.isfinite(distances[:, 0])
            may_hide_ties = is_tied[:, -1] & is_found
            if may_hide_ties.any():
                unsure = points[block][may_hide_ties]
                found[may_hide_ties] = self._nearest_by_tree(unsure, reach, 4 * count)
            nearest[block] = np.where(is_found, found, -1)
        return nearest

    def _nearest_by_scan(self, points: Points) -> Integers:
        """Rank in single precision, then settle in double whatever rounding could have changed."""
        nearest = np.empty(len(points), dtype=np.int64)
        for block, scores, lengths in self._scan(points):
            each = np.arange(len(scores))
            found = scores.argmin(axis=1)
            best = scores[each, found]
            radius = np.sqrt(np.maximum(best + lengths * lengths, 0))
            bound = (best + 2 * self._rounding_error(lengths, radius)).astype(np.float32)
            scores[each, found] = np.inf
            unsure = np.flatnonzero(~(scores.min(axis=1) > bound))
            if len(unsure):
                scores[each, found] = best
                is_rival = ~(scores[unsure] > bound[unsure, None])
                left, right = np.divmod(np.flatnonzero(is_rival), len(self.anchors))
                squared = squared_distances(points[block], unsure[left], self.anchors, right)
                starts = np.searchsorted(left, np.arange(len(unsure)))
                found[unsure] = right[np.lexsort((squared, left))[starts]]
            nearest[block] = found
        return nearest

    @cached_property
    def _frame(self) -> tuple[Floats, float, NDArray[np.float32]]:
        """An origin and a unit that suit single precision, and the anchors in those terms."""
        origin = np.median(self.anchors[:1_000], axis=0)
        unit = float(np.abs(self.anchors - origin).max()) or 1.0
        anchors = (self.anchors - origin) / unit
        terms = np.vstack([-2 * anchors.T, squared_lengths(anchors)])
        return origin, unit, np.ascontiguousarray(terms, dtype=np.float32)

    def _scan(self, points: Points) -> Iterator[tuple[slice, NDArray[np.float32], Floats]]:
        """Blocks of rough |a|² - 2 x·a for every point x and anchor a, with each |x|."""
        origin, unit, terms = self._frame
        for block in blocks(len(points), len(self.anchors) + len(terms), _SCAN_BLOCK_SIZE):
            moved = np.clip((points[block] - origin) / unit, -1e15, 1e15)
            padded = np.ones((len(moved), len(terms)), dtype=np.float32)
            padded[:, :-1] = moved
            yield block, padded @ terms, np.sqrt(squared_lengths(moved))

    def _rounding_error(self, lengths: Floats, radius: Floats | float) -> Floats:
        """A bound on a scanned score's error, for anchors within `radius` of the point."""
        steps = self.anchors.shape[1] + 4
        limits = np.finfo(np.float32)
        error: Floats = steps * (limits.eps * np.square(2 * lengths + radius) + limits.tiny)
        return error
