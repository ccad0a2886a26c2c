"""OPTICS from scikit-learn: clusters are the valleys in an ordering of the rows by density."""

from typing import Any

import numpy as np
from pydantic import Field
from sklearn.cluster import OPTICS

from dbt_segmentation.methods.base import Method, Partition, Task, by_example
from dbt_segmentation.methods.options import AutoCount, Positive, thinned

_ROWS = 2_000


class Optics(Method):
    """O(n² d) time and O(n d) memory. A new row is labelled as the nearest fitted one."""

    resample_rows = 500

    min_samples: AutoCount = "auto"
    xi: Positive = Field(0.2, lt=1, description="a number between 0 and 1")

    def fit(self, task: Task) -> Partition:
        sample = task.points[:_ROWS]
        neighbours = thinned(
            self.min_samples, max(10, len(sample) // 25), len(sample), task.row_count
        )
        # Equal rows are no distance apart, which makes a valley infinitely steep.
        with np.errstate(divide="ignore"):
            labels = OPTICS(min_samples=neighbours, xi=self.xi).fit_predict(sample)
        return by_example(sample, labels, neighbours, {"min_samples": neighbours, "xi": self.xi})

    def refit(self, task: Task, parameters: dict[str, Any]) -> Partition:
        return self.fit(task)
