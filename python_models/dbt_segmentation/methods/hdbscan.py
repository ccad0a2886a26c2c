"""HDBSCAN from scikit-learn: the clusters that last longest as the density asked for rises."""

from typing import Any

from sklearn.cluster import HDBSCAN

from dbt_segmentation.methods.base import Method, Partition, Task, by_example
from dbt_segmentation.methods.options import AutoCount, thinned

_ROWS = 10_000
_VALUES = 100_000


class Hdbscan(Method):
    """O(n² d) time and O(n d) memory. A new row is labelled as the nearest fitted one."""

    min_cluster_size: AutoCount = "auto"
    min_samples: AutoCount = "auto"

    def fit(self, task: Task) -> Partition:
        sample = task.points[: min(_ROWS, max(_VALUES // task.points.shape[1], 2_000))]
        size = thinned(
            self.min_cluster_size, max(5, len(sample) // 50), len(sample), task.row_count
        )
        neighbours = thinned(self.min_samples, min(size, 15), len(sample), task.row_count)
        labels = HDBSCAN(size, neighbours, copy=True).fit_predict(sample)
        parameters = {"min_cluster_size": size, "min_samples": neighbours}
        return by_example(sample, labels, neighbours, parameters)

    def refit(self, task: Task, parameters: dict[str, Any]) -> Partition:
        return self.fit(task)
