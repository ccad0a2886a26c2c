import numpy as np
import pytest
from shapes import make
from threadpoolctl import threadpool_limits

from dbt_segmentation.algorithms import kmeans
from dbt_segmentation.algorithms.silhouette import silhouettes, summarise


@pytest.mark.parametrize("dimensions", [3, 25])
def test_results_do_not_depend_on_the_number_of_threads(dimensions):
    points = make("blobs", 6_000, dimensions)

    def run(threads):
        with threadpool_limits(threads):
            (candidate,) = kmeans.sweep(points, [9])
            labels = kmeans.fit(points, candidate).labels
            is_member = np.ones(len(points), dtype=bool)
            scores = silhouettes(points, labels, summarise(points, labels), is_member)
        return candidate.inertia, candidate.silhouette, labels.tolist(), scores.tolist()

    assert run(1) == run(3)
