"""Distances between prepared rows.

The preparation does most of the work. It gives rows length 1 for the cosine, and scales columns
so that Gower's distance is the Manhattan distance.
"""

from typing import Literal

import numpy as np
from scipy.spatial.distance import cdist

from dbt_segmentation.arrays import Floats, Integers, Points
from dbt_segmentation.kernels.rows import blocks, squared_lengths

Metric = Literal["euclidean", "cosine", "manhattan", "jaccard"]


def pairwise(left: Points, right: Points, metric: Metric) -> Floats:
    """The distance from every left row to every right one."""
    if metric == "euclidean":
        return np.asarray(cdist(left, right))
    if metric == "cosine":
        return np.asarray(cdist(left, right, "sqeuclidean") / 2)
    apart: Floats = cdist(left, right, "cityblock")
    return _jaccard(apart, left.sum(1)[:, None] + right.sum(1)) if metric == "jaccard" else apart


def to_centres(points: Points, centres: Points, metric: Metric) -> Floats:
    """The distance from each row to the centre beside it."""
    if metric == "euclidean":
        return np.sqrt(squared_lengths(points - centres))
    if metric == "cosine":
        return squared_lengths(points - to_unit_length(centres)) / 2
    apart: Floats = np.abs(points - centres).sum(axis=1)
    return _jaccard(apart, (points + centres).sum(axis=1)) if metric == "jaccard" else apart


def nearest(points: Points, centres: Points, metric: Metric) -> Integers:
    """The row of each point's nearest centre. A tie goes to the earlier one."""
    rows = np.empty(len(points), dtype=np.int64)
    for block in blocks(len(points), len(centres)):
        rows[block] = pairwise(points[block], centres, metric).argmin(axis=1)
    return rows


def spread_out(
    points: Points, counts: Integers, k: int, metric: Metric, random: np.random.Generator
) -> Integers:
    """k of these distinct rows, each drawn by its squared distance from those before it."""
    rows, gaps = [random.choice(len(points), p=counts / counts.sum())], np.inf
    while len(rows) < k:
        gaps = np.minimum(gaps, pairwise(points[rows[-1:]], points, metric)[0])
        chances = counts * np.square(gaps) + np.finfo(float).tiny
        rows.append(random.choice(len(points), p=chances / chances.sum()))
    return np.array(rows)


def to_unit_length(points: Points) -> Points:
    lengths = np.sqrt(squared_lengths(points))[:, None]
    return np.asarray(points / np.where(lengths == 0, 1, lengths))


def _jaccard(apart: Floats, sizes: Floats) -> Floats:
    """What only one of two sets holds, over their union. Two empty sets are alike."""
    return np.asarray(2 * apart / np.maximum(sizes + apart, np.finfo(float).tiny))
