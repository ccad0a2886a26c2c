"""A silhouette for every row, from a small summary of the clusters.

The mean distance from x to a compact group of rows with centre c and variance v in d dimensions
is close to sqrt(|x - c|² + v (d - 1) / d). With one group for each distinct row it is exact.
Other distances have no such formula, so there a sample of each cluster stands for it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from dbt_segmentation.arrays import NOISE, Floats, Integers, Mask, Points
from dbt_segmentation.kernels.cells import Cells, divide, exact_cells
from dbt_segmentation.kernels.distances import Metric, pairwise
from dbt_segmentation.kernels.neighbours import Index
from dbt_segmentation.kernels.rows import (
    SERIAL_PRODUCT_SIZE,
    blocks,
    distinct,
    group_sums,
    squared_lengths,
)

EXACT_ROWS = 5_000

# Every cluster gets some groups, fewer as clusters multiply, and a share of more by its size.
_GROUPS_PER_CLUSTER = 24
_SPARE_GROUPS = 6_000
_SHARED_GROUPS = 500
# Among more clusters than this, a row is compared with only a shortlist of the nearest.
_MANY_CLUSTERS = 24
_SHORTLIST = 6


@dataclass(frozen=True)
class Groups(Cells):
    """Cells that each lie in one cluster."""

    labels: Integers

    @property
    def is_exact(self) -> bool:
        return not self.variances.any()


def summarise(points: Points, labels: Integers, metric: Metric = "euclidean") -> Groups:
    """Compress the clustered rows, without noise, into groups. O(n d log groups)."""
    if (is_noise := labels == NOISE).any():
        points, labels = points[~is_noise], labels[~is_noise]
    if not len(points):
        return Groups(points, np.zeros(0), labels, labels)
    names = np.unique(labels)
    clusters = np.searchsorted(names, labels)

    if exact := exact_cells(np.column_stack([points, clusters]), EXACT_ROWS):
        group_labels = names[exact.centres[:, -1].astype(np.int64)]
        return Groups(exact.centres[:, :-1].copy(), exact.variances, exact.sizes, group_labels)

    least_quota = min(max(_SPARE_GROUPS // len(names), 2), _GROUPS_PER_CLUSTER)
    quotas = least_quota + _SHARED_GROUPS * np.bincount(clusters) // len(points)
    if metric != "euclidean":
        parts = [
            (rows[place], len(rows[place::count]))
            for rows, count in zip(_members(clusters), 2 * quotas, strict=True)
            for place in range(min(count, len(rows)))
        ]
        rows, sizes = np.transpose(parts)
        return Groups(points[rows], np.zeros(len(rows)), sizes, labels[rows])
    cells, groups = divide(points, clusters, quotas)
    group_labels = np.empty(len(cells.sizes), dtype=np.int64)
    group_labels[groups] = labels
    return Groups(cells.centres, cells.variances, cells.sizes, group_labels)


def silhouettes(
    points: Points, labels: Integers, groups: Groups, is_member: Mask, metric: Metric = "euclidean"
) -> Floats:
    """Each row's silhouette against the groups. O(rows x groups), in bounded memory.

    A member is one of the rows summarised, and so is not its own neighbour. The result is NaN for
    noise and when there are under two clusters, and 0 for the only member of a cluster.
    """
    result = np.full(len(points), np.nan)
    names, group_clusters = np.unique(groups.labels, return_inverse=True)
    scored = np.flatnonzero(np.isin(labels, names))
    if len(names) < 2 or not len(scored):
        return result
    points = points.take(scored, axis=0)
    clusters = np.searchsorted(names, labels[scored])
    sizes = np.bincount(group_clusters, groups.sizes).astype(np.float64)

    own_sums = np.zeros(len(points))
    nearest_other = np.full(len(points), np.inf)
    sum_distances = partial(_exact_sums, metric=metric) if groups.is_exact else _estimated_sums
    audiences = _audiences(points, clusters, groups, group_clusters)
    for cluster, (parts, rows) in enumerate(zip(_members(group_clusters), audiences, strict=True)):
        cells = Cells(groups.centres[parts], groups.variances[parts], groups.sizes[parts])
        sums = sum_distances(points[rows], cells)
        is_own = clusters[rows] == cluster
        own_sums[rows] += np.where(is_own, sums, 0)
        means = np.where(is_own, np.inf, sums / sizes[cluster])
        nearest_other[rows] = np.minimum(nearest_other[rows], means)
    result[scored] = _score(own_sums, sizes[clusters] - is_member[scored], nearest_other)
    return result


def mean_silhouettes(cells: Cells, labellings: Sequence[Integers]) -> list[float | None]:
    """The mean silhouette of several labellings of the same cells, from one pass over the pairs."""
    count, dimensions = cells.centres.shape
    each = np.arange(count)
    clusterings = [np.unique(labels, return_inverse=True)[1] for labels in labellings]
    offsets = np.cumsum([0, *(clusters.max() + 1 for clusters in clusterings)])
    weights = np.zeros((count, offsets[-1]))
    for offset, clusters in zip(offsets, clusterings, strict=False):
        weights[each, offset + clusters] = cells.sizes
    membership = csr_array(weights.T)
    blur = _blur(cells.variances, dimensions)
    sums = np.empty_like(weights)
    for block in blocks(count, count):
        squared = cdist(cells.centres, cells.centres[block], "sqeuclidean")
        squared += blur[:, None]
        squared += blur[block]
        sums[block] = (membership @ np.sqrt(squared, out=squared)).T

    results: list[float | None] = []
    for start, stop, clusters in zip(offsets, offsets[1:], clusterings, strict=False):
        if stop - start < 2:
            results.append(None)
            continue
        sizes = weights[:, start:stop].sum(axis=0)
        means = sums[:, start:stop] / sizes
        means[each, clusters] = np.inf
        scores = _score(sums[each, start + clusters], sizes[clusters] - 1, means.min(axis=1))
        results.append(float(np.average(scores, weights=cells.sizes)))
    return results


def _score(own_sums: Floats, peer_counts: Floats, nearest_other: Floats) -> Floats:
    own = own_sums / np.maximum(peer_counts, 1)
    larger = np.maximum(own, nearest_other)
    is_defined = (peer_counts > 0) & (larger > 0)
    scores: Floats = np.divide(nearest_other - own, larger, np.zeros(len(own)), where=is_defined)
    return scores


def _blur(variances: Floats, dimensions: int) -> Floats:
    """The part of a group's variance that lies across the line of sight."""
    return variances * ((dimensions - 1) / dimensions)


def _exact_sums(points: Points, cells: Cells, metric: Metric) -> Floats:
    rows = distinct(points)
    sums = np.empty(len(rows.points))
    for block in blocks(len(sums), len(cells.sizes)):
        distances = pairwise(cells.centres, rows.points[block], metric)
        sums[block] = np.einsum("ij,i->j", distances, 1.0 * cells.sizes)
    return sums[rows.inverse]


def _estimated_sums(points: Points, cells: Cells) -> Floats:
    """Each point's summed distance to the cells' rows, with the squares from one matrix product.

    Measured from inside the cluster, single precision errs far less than the estimate does.
    """
    origin = cells.centres[cells.sizes.argmax()]
    centres = cells.centres - origin
    constants = squared_lengths(centres) + _blur(cells.variances, points.shape[1])
    terms = np.column_stack([-2 * centres, np.ones(len(centres)), constants])
    # Scaling by the squared share here leaves each root already weighted.
    terms *= np.square(cells.sizes / cells.sizes.sum())[:, None]
    # The small excess keeps rounding from making a square negative.
    terms[:, -2:] *= 1 + 4 * terms.shape[1] * float(np.finfo(np.float32).eps)

    means = np.empty(len(points))
    for batch in blocks(len(points), terms.shape[1]):
        moved = points[batch] - origin
        columns = np.vstack([moved.T, squared_lengths(moved), np.ones(len(moved))])
        fits_single = 1e-12 < constants.max() + columns[-2].max() < 1e30
        precision: type[np.floating] = np.float32 if fits_single else np.float64
        left, right = terms.astype(precision), columns.astype(precision, order="C")
        for block in blocks(len(moved), terms.size, SERIAL_PRODUCT_SIZE):
            squared = left @ right[:, block]
            means[batch][block] = np.sqrt(squared, out=squared).sum(axis=0)
    return means * int(cells.sizes.sum())


def _audiences(
    points: Points, clusters: Integers, groups: Groups, group_clusters: Integers
) -> Iterator[Integers | slice]:
    """For each cluster in turn, the rows that need their distance to it."""
    count = int(group_clusters.max()) + 1
    if groups.is_exact or count <= _MANY_CLUSTERS:
        yield from [slice(None)] * count
        return
    # Taken as one group, a cluster is a point whose blur is one more coordinate.
    sizes = np.bincount(group_clusters, groups.sizes)
    centres = group_sums(groups.centres * groups.sizes[:, None], group_clusters, count)
    centres /= sizes[:, None]
    scatter = groups.variances + squared_lengths(groups.centres - centres[group_clusters])
    variances = np.bincount(group_clusters, scatter * groups.sizes) / sizes
    index = Index(np.column_stack([centres, np.sqrt(_blur(variances, points.shape[1]))]))
    shortlists = index.shortlist(np.column_stack([points, np.zeros(len(points))]), _SHORTLIST)
    lacks_own = (shortlists != clusters[:, None]).all(axis=1)
    shortlists = np.column_stack([shortlists, np.where(lacks_own, clusters, count)])
    for entries in _members(shortlists.ravel(), count)[:count]:
        yield entries // shortlists.shape[1]


def _members(clusters: Integers, count: int = 0) -> list[Integers]:
    """The positions that hold 0, those that hold 1, and so on."""
    ends = np.cumsum(np.bincount(clusters, minlength=count))
    return np.split(np.argsort(clusters, kind="stable"), ends[:-1])
