"""Give clusters numbers that mean the same from one build to the next."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy.sparse import coo_array, eye_array, hstack
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from dbt_segmentation.arrays import NOISE, Integers


@dataclass(frozen=True)
class Numbering:
    """`cluster_ids[label]` is a label's number. No number below `next_id` is given out again."""

    cluster_ids: Integers
    next_id: int

    def apply(self, labels: Integers) -> Integers:
        return np.append(self.cluster_ids, NOISE)[labels]


def number_clusters(
    labels: Integers, customer_ids: pa.ChunkedArray, earlier_ids: Integers, next_id: int
) -> Numbering:
    """Match labels to each customer's earlier number, which is NOISE for one who had none.

    The matching is one to one and keeps as many customers in their number as any can. The other
    clusters take new numbers, largest first, ties by smallest customer id.
    """
    cluster_ids = _match(labels, earlier_ids)
    ranking = (
        pa.table({"label": labels, "id": customer_ids})
        .group_by("label")
        .aggregate([("id", "count"), ("id", "min")])
        .sort_by([("id_count", "descending"), ("id_min", "ascending")])
    )
    for label in ranking["label"].to_pylist():
        if label != NOISE and cluster_ids[label] == NOISE:
            cluster_ids[label] = next_id
            next_id += 1
    return Numbering(cluster_ids, next_id)


def _match(labels: Integers, earlier_ids: Integers) -> Integers:
    count = int(labels.max()) + 1
    cluster_ids = np.full(count, NOISE)
    is_shared = (labels != NOISE) & (earlier_ids != NOISE)
    if not is_shared.any():
        return cluster_ids
    numbers, columns = np.unique(earlier_ids[is_shared], return_inverse=True)
    overlaps = coo_array(
        (np.ones(len(columns)), (labels[is_shared], columns)), shape=(count, len(numbers))
    ).tocsr()
    # Each cluster may also stay unmatched, which all together is worth less than one customer.
    weights = hstack([overlaps, eye_array(count) / (2 * count)], format="csr")
    rows, partners = min_weight_full_bipartite_matching(weights, maximize=True)
    is_matched = partners < len(numbers)
    cluster_ids[rows[is_matched]] = numbers[partners[is_matched]]
    return cluster_ids
