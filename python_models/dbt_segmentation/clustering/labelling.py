"""Apply stored fits to any batch of customers."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_segmentation.algorithms.partition import Labeller
from dbt_segmentation.algorithms.silhouette import silhouettes
from dbt_segmentation.arrays import Floats, Integers, Points
from dbt_segmentation.clustering.customers import Customers
from dbt_segmentation.clustering.store import Fit

_LABEL_TYPES = {
    "cluster_id": pa.int32(),
    "is_fitted": pa.bool_(),
    "distance": pa.float64(),
    "silhouette": pa.float64(),
}
SCHEMA = pa.schema(
    {
        "clustering": pa.string(),
        "customer_id": pa.string(),
        "coordinates": pa.list_(pa.float64()),
        **dict.fromkeys("xyz", pa.float64()),
        **{
            f"{algorithm}_{name}": label_type
            for algorithm in ("kmeans", "agglomerative", "dbscan")
            for name, label_type in _LABEL_TYPES.items()
        },
    }
)


@dataclass
class Model:
    """A stored fit in use. A fresh one was fitted on this very build's features."""

    fit: Fit
    is_fresh: bool

    @cached_property
    def _labeller(self) -> Labeller:
        return Labeller(self.fit.anchors, self.fit.anchor_cluster_ids, self.fit.reach)

    def label(self, keys: Integers, points: Points) -> dict[str, pa.Array]:
        is_seen, cluster_ids, is_fitted = self.fit.members.find(keys)
        # Under a frozen fit, any customer's features may have changed.
        is_open = ~(is_seen & self.is_fresh)
        if is_open.any():
            cluster_ids[is_open] = self._labeller.label(points[is_open])
        scores = silhouettes(points, cluster_ids, self.fit.groups, is_fitted & self.is_fresh)
        return {
            "cluster_id": pa.array(cluster_ids, pa.int32()),
            "is_fitted": pa.array(is_fitted),
            "distance": pa.array(self._distances(points, cluster_ids), from_pandas=True),
            "silhouette": pa.array(scores, from_pandas=True),
        }

    def _distances(self, points: Points, cluster_ids: Integers) -> Floats:
        # NOISE picks the last row, which belongs to no cluster.
        centroids = np.full((self.fit.next_cluster_id + 1, points.shape[1]), np.nan)
        for cluster_id, centroid in self.fit.centroids.items():
            centroids[cluster_id] = centroid
        return np.asarray(np.linalg.norm(points - centroids[cluster_ids], axis=1))


def label_batch(models: Mapping[str, Mapping[str, Model]], batch: pa.Table) -> pa.Table:
    """Coordinates and labels for the rows whose clustering has models, which go by algorithm."""
    results = [SCHEMA.empty_table()]
    for name, by_algorithm in models.items():
        if len(rows := batch.filter(pc.equal(batch["clustering"], name))):
            results.append(_label_clustering(by_algorithm, rows))
    return pa.concat_tables(results)


def _label_clustering(models: Mapping[str, Model], rows: pa.Table) -> pa.Table:
    # A clustering's algorithms are fitted together, so they share their preparation.
    shared = next(iter(models.values())).fit
    customers = Customers.from_slots(rows, shared.settings["features"])
    points = shared.preparation.coordinates(customers)
    offsets = np.arange(len(points) + 1) * points.shape[1]

    columns = {field.name: pa.nulls(len(rows), field.type) for field in SCHEMA}
    columns |= {name: rows[name] for name in ("clustering", "customer_id")}
    columns["coordinates"] = pa.ListArray.from_arrays(offsets, points.ravel())
    columns |= dict(zip("xyz", shared.preparation.plot_positions(points).T, strict=False))
    for algorithm, model in models.items():
        labels = model.label(customers.keys, points)
        columns |= {f"{algorithm}_{name}": values for name, values in labels.items()}
    return pa.table(columns, SCHEMA)
