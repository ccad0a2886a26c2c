"""Agglomerative clustering: our own Ward in few dimensions, and fastcluster for the rest."""

from dataclasses import replace
from typing import Annotated, Any, Literal, get_args

import fastcluster
import numpy as np
from pydantic import Field

from dbt_segmentation.arrays import Integers, Points
from dbt_segmentation.kernels import ward
from dbt_segmentation.kernels.dendrogram import TOP_MERGES, Dendrogram
from dbt_segmentation.kernels.neighbours import TREE_DIMENSIONS
from dbt_segmentation.kernels.rows import Distinct, distinct
from dbt_segmentation.methods.base import Method, Partition, Task
from dbt_segmentation.methods.options import K, Positive, refuse

Linkage = Literal["ward", "centroid", "median", "single", "average", "complete"]

# The most distinct rows that our Ward takes, by the number of dimensions.
_OWN_WARD_ROWS = {
    1: 10**7,
    2: 10**7,
    3: 10**7,
    4: 10**6,
    5: 500_000,
    6: 200_000,
    7: 100_000,
    8: 50_000,
}
# Up to here fastcluster is the faster.
_FEW_ROWS = 1_500
# fastcluster's time goes with rows² x (dimensions + 5).
_PAIR_WORK = 8e9
# These two need every pairwise distance in memory: 500 MB at this many rows, with a copy.
_MATRIX_LINKAGES = ("average", "complete")
_MATRIX_ROWS = 8_000
# A repeated row changes nothing under these, so the distinct rows are enough.
_UNWEIGHTED_LINKAGES = ("single", "complete", "median")
# With no tree to search, labelling compares every row with every sampled one.
_SCANNED_SAMPLE = 8_000


class Agglomerative(Method):
    """Stores the distinct fitted rows, and labels a new row as the nearest of them."""

    resample_rows = 1_000

    k: Annotated[
        Literal["auto", "gap"] | K | None,
        Field(description='"auto" or "gap" or a whole number from 2 to 200'),
    ] = None
    linkage: Linkage = Field("ward", description=f"one of {', '.join(get_args(Linkage))}")
    distance_threshold: Positive | None = Field(None, description="a number above 0")

    def settle(self, name: str) -> None:
        if self.k and self.distance_threshold:
            refuse(name, "have at most one of k, distance_threshold", ["k", "distance_threshold"])
        self.k = self.k or (None if self.distance_threshold else "auto")

    def fit(self, task: Task) -> Partition:
        k = task.sweep.choice.k if self.k == "auto" else self.k
        return fit(task.points, self.linkage, k, self.distance_threshold, task.metric == "cosine")

    def refit(self, task: Task, parameters: dict[str, Any]) -> Partition:
        return fit(task.points, self.linkage, parameters["k"], None, task.metric == "cosine")


def fit(
    points: Points,
    linkage: str,
    k: int | Literal["gap"] | None,
    distance_threshold: float | None,
    is_cosine: bool = False,
) -> Partition:
    """Build the tree, on a prefix of the rows if need be, and cut it.

    A threshold, if given, keeps the merges below it. Otherwise the cut leaves k clusters, or as
    many as there are distinct rows, or falls in the largest gap between the top merges.
    """
    tree, rows, is_collapsed = _build(points, linkage, is_cosine)
    if linkage == "ward":
        # Ward's heights grow with the root of the rows. A threshold must mean the same on a sample.
        tree = replace(tree, heights=tree.heights * np.sqrt(len(points) / len(rows.inverse)))
    most = len(rows.points)
    levels = tree.levels()[:most]
    if distance_threshold is not None:
        k = 1 + int((levels >= distance_threshold).sum())
    elif k is None or k == "gap":
        gaps = -np.diff(levels[:TOP_MERGES])
        k = 2 + int(gaps.argmax()) if len(gaps) else 1
    k = min(k, most)

    node_labels = tree.cut(k)
    leaf_labels = node_labels[: tree.leaf_count]
    if is_collapsed:
        anchor_labels = leaf_labels
    else:
        anchor_labels = np.empty(most, dtype=np.int64)
        anchor_labels[rows.inverse] = leaf_labels

    # Midway between the last merge kept and the first undone.
    cut_height = float(levels[max(k - 2, 0) : k].mean())
    parameters: dict[str, Any] = {
        "linkage": linkage,
        "k": k,
        "cut_height": cut_height if distance_threshold is None else distance_threshold,
    }
    labels = anchor_labels[rows.inverse]
    merges = tree.top(node_labels, min(TOP_MERGES, most - 1))
    return Partition(
        rows.points, anchor_labels, labels=labels, parameters=parameters, merges=merges
    )


def _build(points: Points, linkage: str, is_cosine: bool) -> tuple[Dendrogram, Distinct, bool]:
    """The tree, the rows it covers, and whether its leaves are the distinct rows or all of them."""
    row_count, dimensions = points.shape
    if linkage == "ward" and (own_limit := _OWN_WARD_ROWS.get(dimensions)):
        rows = _prefix(points, own_limit, own_limit)
        if row_count > _FEW_ROWS and (tree := ward.link(rows.points, rows.counts)):
            return tree, rows, True

    limit = int((_PAIR_WORK / (dimensions + 5)) ** 0.5)
    if linkage in _MATRIX_LINKAGES:
        limit = min(limit, _MATRIX_ROWS)
    sample_size = limit if dimensions <= TREE_DIMENSIONS else min(limit, _SCANNED_SAMPLE)
    if linkage in _UNWEIGHTED_LINKAGES:
        rows = _prefix(points, limit, sample_size)
        return _link(rows.points, rows.counts, linkage, is_cosine), rows, True
    sample = points if row_count <= limit else points[:sample_size]
    tree = _link(sample, np.ones(len(sample), dtype=np.int64), linkage, is_cosine)
    return tree, distinct(sample), False


def _prefix(points: Points, limit: int, sample_size: int) -> Distinct:
    """All the distinct rows if they are within the limit, or else those of a sample."""
    rows = distinct(points)
    return rows if len(rows.points) <= limit else distinct(points[:sample_size])


def _link(points: Points, counts: Integers, linkage: str, is_cosine: bool) -> Dendrogram:
    metric = "euclidean"
    # The other linkages merge by centres, which need straight lines.
    if is_cosine and linkage in ("single", *_MATRIX_LINKAGES):
        points, metric = points / np.sqrt(2), "sqeuclidean"
    if len(points) == 1:
        merges = np.empty((0, 4))
    elif linkage in _MATRIX_LINKAGES:
        merges = fastcluster.linkage(points, linkage, metric)
    else:
        merges = fastcluster.linkage_vector(points, linkage, metric)
    children = merges[:, :2].astype(np.int64)
    sizes = counts.tolist()
    for left, right in children.tolist():
        sizes.append(sizes[left] + sizes[right])
    return Dendrogram(children, merges[:, 2], np.array(sizes))
