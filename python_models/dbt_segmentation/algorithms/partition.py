"""What every algorithm's fit returns, and how it labels any row."""

from dataclasses import dataclass

import numpy as np

from dbt_segmentation.algorithms.neighbours import Index
from dbt_segmentation.arrays import NOISE, Integers, Points


@dataclass(frozen=True)
class Partition:
    """A fitted clustering.

    `labels` covers `points[:len(labels)]`, fewer than all when the fit took a sample. They run
    from 0 with none empty, or are NOISE. The anchors are the centroids for k-means, the distinct
    fitted points for agglomerative clustering and the core points for DBSCAN.
    """

    labels: Integers
    anchors: Points
    anchor_labels: Integers
    reach: float
    parameters: dict[str, int | float | str]


class Labeller:
    """Gives each point the label of its nearest anchor within reach, or else NOISE.

    A tie goes to the earlier anchor, so keep the anchors in their fitted order. The search index
    is built on first use.
    """

    def __init__(self, anchors: Points, anchor_labels: Integers, reach: float) -> None:
        self._index = Index(anchors)
        # The index answers -1 for a point out of reach, which picks this last entry.
        self._labels = np.append(anchor_labels, NOISE).astype(np.int64)
        self._reach = reach

    def label(self, points: Points) -> Integers:
        return self._labels[self._index.nearest(points, self._reach)]
