"""Apply stored fits to any batch of customers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from threadpoolctl import threadpool_limits

from dbt_segmentation.arrays import Floats, Integers, Points
from dbt_segmentation.clustering.customers import Customers
from dbt_segmentation.clustering.store import Fit
from dbt_segmentation.kernels.distances import to_centres
from dbt_segmentation.kernels.silhouette import silhouettes
from dbt_segmentation.methods.base import Predictor

SCHEMA = pa.schema(
    {
        "clustering": pa.string(),
        "algorithm": pa.string(),
        "customer_id": pa.string(),
        "cluster_id": pa.int32(),
        "is_fitted": pa.bool_(),
        "distance": pa.float64(),
        "silhouette": pa.float64(),
        "probability": pa.float64(),
        # A customer's position is the same under every method, so only the first one's row has it.
        "coordinates": pa.list_(pa.float64()),
        **dict.fromkeys("xyz", pa.float64()),
    }
)


@dataclass
class Model:
    """A stored fit in use. A fresh one was fitted on this very build's features."""

    fit: Fit
    is_fresh: bool

    @cached_property
    def _predict(self) -> Predictor:
        return self.fit.method.predictor(self.fit.form, self.fit.metric)

    def label(self, keys: Integers, points: Points) -> dict[str, pa.Array]:
        is_seen, cluster_ids, is_fitted = self.fit.members.find(keys)
        # Under a frozen fit, any customer's features may have changed.
        is_open = ~(is_seen & self.is_fresh)
        if is_open.any():
            cluster_ids[is_open] = self._predict(points[is_open])
        scores = silhouettes(
            points, cluster_ids, self.fit.groups, is_fitted & self.is_fresh, self.fit.metric
        )
        chances = self.fit.method.probabilities(self.fit.form, points)
        return {
            "algorithm": pa.repeat(self.fit.algorithm, len(keys)),
            "cluster_id": pa.array(cluster_ids, pa.int32()),
            "is_fitted": pa.array(is_fitted),
            "distance": pa.array(self._distances(points, cluster_ids), from_pandas=True),
            "silhouette": pa.array(scores, from_pandas=True),
            **({} if chances is None else {"probability": pa.array(chances)}),
        }

    def _distances(self, points: Points, cluster_ids: Integers) -> Floats:
        # NOISE picks the last row, which belongs to no cluster.
        centroids = np.full((self.fit.next_cluster_id + 1, points.shape[1]), np.nan)
        for cluster_id, centroid in self.fit.centroids.items():
            centroids[cluster_id] = centroid
        return to_centres(points, centroids.take(cluster_ids, axis=0), self.fit.metric)


def label_batch(models: Mapping[str, Sequence[Model]], batch: pa.Table) -> pa.Table:
    """A row for each of the batch's customers and each model of their clustering."""
    results = [SCHEMA.empty_table()]
    for name, own_models in models.items():
        if len(rows := batch.filter(pc.equal(batch["clustering"], name))):
            # Rising keys are found among a fit's members several times faster.
            rows = rows.sort_by("customer_key")
            # More threads would compete with the warehouse's own.
            with threadpool_limits(1, "blas"):
                results += _label_clustering(own_models, rows)
    return pa.concat_tables(results)


def _label_clustering(models: Sequence[Model], rows: pa.Table) -> Iterator[pa.Table]:
    # A clustering's methods are fitted together, so they share their preparation.
    preparation = models[0].fit.preparation
    customers = Customers.from_slots(rows, models[0].fit.recipe.features)
    points = preparation.coordinates(customers)
    offsets = np.arange(len(points) + 1) * points.shape[1]

    shared = dict.fromkeys([*"xyz", "probability"], pa.nulls(len(rows), pa.float64()))
    shared["coordinates"] = pa.nulls(len(rows), SCHEMA.field("coordinates").type)
    shared |= {name: rows[name] for name in ("clustering", "customer_id")}
    position = dict(zip("xyz", preparation.plot_positions(points).T, strict=False))
    position["coordinates"] = pa.ListArray.from_arrays(offsets, points.ravel())
    for model in models:
        yield pa.table(shared | position | model.label(customers.keys, points), SCHEMA)
        position = {}
