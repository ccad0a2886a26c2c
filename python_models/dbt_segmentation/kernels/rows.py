"""Row-wise steps that every algorithm shares: blocks, sums by group and distinct rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from dbt_segmentation.arrays import Floats, Integers, Points

# Numbers in one block of work: few enough to stay in the processor's cache.
BLOCK_SIZE = 1 << 17
# OpenBLAS keeps a matrix product of this many multiplications on one thread. Past it, the
# product's last digits depend on the number of threads.
SERIAL_PRODUCT_SIZE = 1 << 18


@dataclass(frozen=True)
class Distinct:
    """Distinct rows in order of first appearance. `points[inverse]` gives the input back."""

    points: Points
    counts: Integers
    inverse: Integers

    @classmethod
    def of_each(cls, points: Points) -> "Distinct":
        """Every row standing for itself alone."""
        return cls(points, np.ones(len(points), dtype=np.int64), np.arange(len(points)))


def blocks(row_count: int, width: int, size: int = BLOCK_SIZE) -> Iterator[slice]:
    """Slices of rows that hold about `size` numbers each, at `width` numbers a row."""
    step = max(1, size // max(1, width))
    for start in range(0, row_count, step):
        yield slice(start, min(start + step, row_count))


def squared_lengths(vectors: Points) -> Floats:
    """Sums of squares along the last axis. A row's result does not depend on the other rows."""
    if vectors.shape[-1] > 8:
        long_sums: Floats = np.square(vectors, order="C").sum(axis=-1)
        return long_sums
    sums: Floats = np.square(vectors[..., 0])
    for axis in range(1, vectors.shape[-1]):
        sums += np.square(vectors[..., axis])
    return sums


def squared_distances(left: Points, left_rows: Integers, right: Points, rows: Integers) -> Floats:
    """The squared distance from each `left[left_rows]` to its `right[rows]`, in bounded memory."""
    result = np.empty(len(rows))
    for block in blocks(len(rows), left.shape[1]):
        result[block] = squared_lengths(
            left.take(left_rows[block], axis=0) - right.take(rows[block], axis=0)
        )
    return result


def group_sums(values: Points, groups: Integers, group_count: int) -> Points:
    """The sum of the rows in each group, in one pass."""
    row_count = len(groups)
    membership = csc_array(
        (np.ones(row_count), groups, np.arange(row_count + 1)), shape=(group_count, row_count)
    )
    sums: Points = membership @ values
    return sums


def sort_by_key(keys: NDArray[np.uint64]) -> tuple[Integers, Integers]:
    """A stable order for keys below 2**64 / rows, and where in it each run of equal keys starts.

    Packing each row's number under its key lets a plain sort, which is several times faster than
    `argsort`, give the order.
    """
    bits = np.uint64(len(keys).bit_length())
    packed = keys << bits
    packed |= np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    order = (packed & ((np.uint64(1) << bits) - np.uint64(1))).view(np.int64)
    packed >>= bits
    return order, np.flatnonzero(np.concatenate([[True], packed[1:] != packed[:-1]]))


def distinct(points: Points) -> Distinct:
    """Collapse equal rows by sorting their hashes, then checking each match. O(n log n)."""
    order, starts = sort_by_key(fingerprints(points).view(np.uint64))
    if len(starts) == len(points):
        return Distinct.of_each(points)

    row_numbers = np.arange(len(points))
    is_repeat = np.ones(len(points), dtype=np.bool_)
    is_repeat[starts] = False
    positions = np.flatnonzero(is_repeat)
    # Every earlier position holds either a repeat or the start of a run.
    runs = positions - np.arange(len(positions)) - 1
    repeats, originals = order[positions], order[starts[runs]]
    first = row_numbers.copy()
    first[repeats] = originals
    collided = np.sort(repeats[squared_distances(points, repeats, points, originals) > 0])
    if len(collided):
        _, index, inverse = np.unique(
            points[collided], axis=0, return_index=True, return_inverse=True
        )
        first[collided] = collided[index[inverse.ravel()]]

    is_first = first == row_numbers
    inverse = (np.cumsum(is_first) - 1).take(first)
    return Distinct(points.compress(is_first, axis=0), np.bincount(inverse), inverse)


def has_heavy_ties(points: Points) -> bool:
    """Whether any row occurs some hundreds of times, judged from every 32nd row."""
    return bool(distinct(points[::32]).counts.max() > 4)


def fingerprints(points: Points) -> Integers:
    """A hash of each row. Stored fits hold these, so the recipe must not change."""
    hashes = np.zeros(len(points), dtype=np.uint64)
    for block in blocks(len(points), points.shape[1]):
        mixed = hashes[block]
        # Adding zero turns -0.0 into 0.0, whose bits differ.
        for column in (points[block] + 0.0).view(np.uint64).T:
            mixed ^= column
            mixed ^= mixed >> np.uint64(32)
            mixed *= np.uint64(0x9E3779B97F4A7C15)
            mixed ^= mixed >> np.uint64(29)
    return hashes.view(np.int64)
