"""Grid clustering: cells that hold enough rows, joined to the dense cells that they touch."""

from typing import Any, Literal

import numpy as np
from pydantic import Field
from sklearn.decomposition import PCA

from dbt_segmentation.arrays import Points
from dbt_segmentation.kernels import density_grid
from dbt_segmentation.kernels.distances import Metric
from dbt_segmentation.kernels.neighbours import build_tree, query
from dbt_segmentation.kernels.rows import distinct
from dbt_segmentation.methods.base import Form, Method, Partition, Predictor, Task, nearest_anchor
from dbt_segmentation.methods.options import AutoCount, Positive, thinned

# In more dimensions nearly every cell would be empty, so the grid lies along principal axes.
_AXES = 3
# Cells that share a corner are at most √3 apart, and all others at least 2.
_TOUCHING = 1.8
_SURVEY_ROWS = 2_000


class Grid(Method):
    """O(n log n) time. A row joins the nearest dense cell that is its own or touches its own."""

    cell_size: Literal["auto"] | Positive = Field("auto", description='"auto" or a number above 0')
    min_samples: AutoCount = "auto"

    def fit(self, task: Task) -> Partition:
        points, axes = task.points, np.eye(task.points.shape[1])
        if points.shape[1] > _AXES:
            prefix = points[: 10 * _SURVEY_ROWS]
            axes = PCA(min(_AXES, len(prefix)), svd_solver="full").fit(prefix).components_
        side = _side(points[:_SURVEY_ROWS] @ axes.T) if self.cell_size == "auto" else self.cell_size
        details = {"axes": axes.tolist(), "side": side}
        cells = distinct(_cells(details, points))
        usual = int(np.median(cells.counts[cells.inverse]))
        enough = thinned(self.min_samples, max(2, usual // 4), len(points), task.row_count)

        dense = cells.points[cells.counts >= enough]
        labels = np.empty(len(dense), dtype=np.int64)
        if len(dense):
            grid = density_grid.Grid.build(dense, _TOUCHING)
            labels[grid.order] = np.repeat(density_grid.connect(grid), grid.lengths)
        return Partition(
            (dense + 0.5) * side @ axes,
            labels,
            details=details,
            labels=nearest_anchor(Form(dense, labels, _TOUCHING))(cells.points)[cells.inverse],
            parameters={"cell_size": side, "min_samples": enough},
        )

    def refit(self, task: Task, parameters: dict[str, Any]) -> Partition:
        return self.model_copy(update=parameters).fit(task)

    def predictor(self, form: Form, metric: Metric) -> Predictor:
        label = nearest_anchor(
            Form(_cells(form.details, form.anchors), form.anchor_labels, _TOUCHING)
        )

        def predict(points: Points) -> Any:
            cells = distinct(_cells(form.details, points))
            return label(cells.points)[cells.inverse]

        return predict


def _cells(details: dict[str, Any], points: Points) -> Points:
    positions = np.einsum("ij,kj->ik", points, np.array(details["axes"])) / details["side"]
    return np.asarray(np.floor(np.clip(positions, -1e15, 1e15)))


def _side(points: Points) -> float:
    """A side at which a usual cell holds a few percent of the rows."""
    rows = distinct(points).points
    if len(rows) < 2:
        return 1.0
    if 10 * len(rows) <= len(points):
        # Rows among their duplicates tell nothing. Keep the distinct values apart.
        return float(np.median(query(build_tree(rows), rows, 2, np.inf)[0][:, 1]) / 4)
    count = min(max(45, len(rows) // 13) // rows.shape[1], len(rows) // 6 + 2)
    return float(1.5 * np.median(query(build_tree(rows), rows, count, np.inf)[0][:, -1]))
