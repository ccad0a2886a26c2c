"""Exact Ward linkage in few dimensions, in about O(n log n) time and O(n) memory.

Under Ward's rule a merge never brings a cluster nearer to a third. So two clusters that are each
other's nearest will merge sooner or later, and one round can merge every such pair. A cluster
keeps its nearest neighbour until either of them merges.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from dbt_segmentation.arrays import Floats, Integers, Points
from dbt_segmentation.kernels.dendrogram import Dendrogram
from dbt_segmentation.kernels.neighbours import build_tree, query
from dbt_segmentation.kernels.rows import blocks

_FIRST_NEIGHBOURS = 5
_SIZE_CLASS_RATIO = 3
_FEW_PAIRS = 100_000
# Ordinary rows take under ten passes over the clusters, summed over the rounds.
_PASSES_ALLOWED = 40


@dataclass(frozen=True)
class _Clusters:
    """The clusters of one round. `costs` holds the squared height of a merge with `nearest`."""

    centres: Points
    sizes: Floats
    nearest: Integers
    costs: Floats


def link(points: Points, counts: Integers) -> Dendrogram | None:
    """Ward's tree of distinct points that each stand for `counts` rows.

    Gives None if the rounds stall, as they do on points along a line at steadily growing gaps,
    where only the pair at one end is ever ready.
    """
    leaf_count = len(points)
    # With neighbours near each other in memory, the searches stay in cache.
    nodes: Integers = build_tree(points).indices.copy()
    clusters = _Clusters(
        points[nodes],
        counts[nodes].astype(np.float64),
        np.zeros(leaf_count, dtype=np.int64),
        np.full(leaf_count, np.inf),
    )
    children = np.empty((leaf_count - 1, 2), dtype=np.int64)
    node_costs = np.zeros(2 * leaf_count - 1)
    node_sizes = np.append(counts, np.zeros(leaf_count - 1, dtype=np.int64))
    random = np.random.default_rng(0)
    work_allowed = _PASSES_ALLOWED * leaf_count + 1_000_000

    while len(nodes) > 1:
        work_allowed -= len(nodes)
        if work_allowed < 0:
            return None
        _find_nearest(clusters, np.flatnonzero(np.isinf(clusters.costs)))
        left, right = _ready_pairs(clusters, random)

        merges = leaf_count - len(nodes) + np.arange(len(left))
        pairs = np.column_stack([nodes[left], nodes[right]])
        children[merges] = pairs
        # Rounding must not put a merge below its children.
        child_costs = np.maximum(node_costs[pairs[:, 0]], node_costs[pairs[:, 1]])
        node_costs[leaf_count + merges] = np.maximum(clusters.costs[left], child_costs)
        node_sizes[leaf_count + merges] = clusters.sizes[left] + clusters.sizes[right]
        nodes[left] = leaf_count + merges
        nodes = np.delete(nodes, right)
        clusters = _merge(clusters, left, right)

    order = np.argsort(node_costs, kind="stable")
    position = np.empty_like(order)
    position[order] = np.arange(len(order))
    merged = order[leaf_count:]
    return Dendrogram(
        position[children[merged - leaf_count]], np.sqrt(node_costs[merged]), node_sizes[order]
    )


def _weight(size: Floats, other_size: Floats | float) -> Floats:
    """What Ward's rule multiplies the squared distance between two centres by."""
    return 2 * size * other_size / (size + other_size)


def _find_nearest(clusters: _Clusters, seekers: Integers) -> None:
    """Fill in the cheapest merge for each seeker.

    The closest few centres settle most. A smaller cluster farther out could still be cheaper, so
    the rest search each class of sizes in which the bound leaves that open.
    """
    centres, sizes = clusters.centres, clusters.sizes
    if len(seekers) * len(sizes) <= _FEW_PAIRS:
        costs = cdist(centres[seekers], centres, "sqeuclidean")
        costs *= _weight(sizes[seekers, None], sizes)
        costs[np.arange(len(seekers)), seekers] = np.inf
        clusters.nearest[seekers] = costs.argmin(axis=1)
        clusters.costs[seekers] = costs.min(axis=1)
        return

    first_count = 2 if sizes.min() == sizes.max() else _FIRST_NEIGHBOURS
    searched = _search(clusters, seekers, build_tree(centres), np.arange(len(sizes)), first_count)
    is_open = _weight(sizes[seekers], sizes.min()) * searched < clusters.costs[seekers]
    seekers, searched = seekers[is_open], searched[is_open]

    size_classes = (np.log(sizes) / np.log(_SIZE_CLASS_RATIO) + 1e-9).astype(np.int64)
    for size_class in np.flatnonzero(np.bincount(size_classes))[::-1]:
        members = np.flatnonzero(size_classes == size_class)
        least_weights = _weight(sizes[seekers], sizes[members].min())
        is_open = least_weights * searched < clusters.costs[seekers]
        if not is_open.any():
            continue
        tree = build_tree(centres.take(members, axis=0))
        pending, least_weights, count = seekers[is_open], least_weights[is_open], 3
        while len(pending):
            radii = _search(clusters, pending, tree, members, count)
            is_open = least_weights * radii < clusters.costs[pending]
            pending, least_weights, count = pending[is_open], least_weights[is_open], 3 * count


def _search(
    clusters: _Clusters, seekers: Integers, tree: cKDTree, members: Integers, count: int
) -> Floats:
    """Try each seeker's `count` closest members. Gives the squared radius that this covered."""
    count = min(count, len(members))
    covered = np.empty(len(seekers))
    for block in blocks(len(seekers), count, 1 << 19):
        rows = seekers[block]
        distances, found = query(tree, clusters.centres.take(rows, axis=0), count, np.inf)
        found = members.take(found)
        squared = np.square(distances, out=distances)
        costs = squared * _weight(clusters.sizes[rows, None], clusters.sizes.take(found))
        costs[found == rows[:, None]] = np.inf
        best = costs.argmin(axis=1) + count * np.arange(len(rows))
        is_better = costs.take(best) < clusters.costs[rows]
        rows, best = rows[is_better], best[is_better]
        clusters.costs[rows] = costs.take(best)
        clusters.nearest[rows] = found.take(best)
        covered[block] = squared[:, -1] if count < len(members) else np.inf
    return covered


def _ready_pairs(clusters: _Clusters, random: np.random.Generator) -> tuple[Integers, Integers]:
    """Disjoint pairs in which neither side has a cheaper merge.

    Under ties a cluster can be in several. Drawing lots settles many at once, where any fixed
    order would settle one per chain.
    """
    left = np.flatnonzero(clusters.costs <= clusters.costs[clusters.nearest] * (1 + 1e-14))
    right = clusters.nearest[left]
    is_repeat = (
        (clusters.nearest[right] == left) & (right < left) & np.isin(right, left, kind="table")
    )
    left, right = left[~is_repeat], right[~is_repeat]
    lots = random.permutation(len(left))
    winning = np.full(len(clusters.sizes), len(left))
    winning[left] = lots
    np.minimum.at(winning, right, lots)
    has_won = (winning[left] == lots) & (winning[right] == lots)
    return left[has_won], right[has_won]


def _merge(clusters: _Clusters, left: Integers, right: Integers) -> _Clusters:
    """Merge each right into its left, and forget every nearest neighbour that this changes."""
    centres, sizes, costs = clusters.centres, clusters.sizes, clusters.costs
    sizes[left] += sizes[right]
    centres[left] += (centres[right] - centres[left]) * (sizes[right] / sizes[left])[:, None]
    has_merged = np.zeros(len(sizes), dtype=np.bool_)
    has_merged[left] = has_merged[right] = True
    costs[has_merged | has_merged[clusters.nearest]] = np.inf
    is_kept = np.ones(len(sizes), dtype=np.bool_)
    is_kept[right] = False
    kept = np.flatnonzero(is_kept)
    nearest = (np.cumsum(is_kept) - 1)[clusters.nearest[kept]]
    return _Clusters(centres.take(kept, axis=0), sizes[kept], nearest, costs[kept])
