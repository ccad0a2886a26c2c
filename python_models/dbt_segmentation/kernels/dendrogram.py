"""A tree of merges: where to cut it, and its top for display."""

from dataclasses import dataclass

import numpy as np

from dbt_segmentation.arrays import Floats, Integers

TOP_MERGES = 30


@dataclass(frozen=True)
class Merge:
    """One of the last merges, numbered from 1 at the root.

    A child has an id if it is among the merges shown, and a label if it lies in one cluster.
    """

    merge_id: int
    height: float
    size: int
    left_id: int | None
    right_id: int | None
    left_size: int
    right_size: int
    left_label: int | None
    right_label: int | None


@dataclass(frozen=True)
class Dendrogram:
    """SciPy's layout: n leaves, then merge i makes node n + i. `sizes` covers every node."""

    children: Integers
    heights: Floats
    sizes: Integers

    @property
    def leaf_count(self) -> int:
        return len(self.heights) + 1

    def levels(self) -> Floats:
        """Entry k - 1 is the height at which k clusters are complete.

        Centroid and median linkage can merge below an earlier merge, so this is a running maximum.
        """
        return np.maximum.accumulate(np.append(0.0, self.heights))[::-1]

    def cut(self, k: int) -> Integers:
        """Each node's cluster once the last k - 1 merges are undone, or -1 for those merges."""
        kept = self.leaf_count - k
        node_count = self.leaf_count + kept
        roots = np.arange(node_count)
        roots[self.children[:kept]] = np.arange(self.leaf_count, node_count)[:, None]
        is_root = roots == np.arange(node_count)
        # Each pass doubles how far up a pointer reaches.
        while not is_root[roots].all():
            roots = roots[roots]
        return np.append((np.cumsum(is_root) - 1)[roots], np.full(k - 1, -1))

    def top(self, node_labels: Integers, count: int) -> list[Merge]:
        """The last `count` merges, the root first."""
        node_count = len(self.sizes)

        def merge_id(node: int) -> int | None:
            return node_count - node if node_count - node <= count else None

        def label(node: int) -> int | None:
            return int(node_labels[node]) if node_labels[node] >= 0 else None

        return [
            Merge(
                merge_id=number,
                height=float(self.heights[-number]),
                size=int(self.sizes[-number]),
                left_id=merge_id(left),
                right_id=merge_id(right),
                left_size=int(self.sizes[left]),
                right_size=int(self.sizes[right]),
                left_label=label(left),
                right_label=label(right),
            )
            for number, (left, right) in enumerate(self.children[::-1][:count].tolist(), start=1)
        ]
