import numpy as np
import pytest
from scipy.spatial.distance import cdist
from shapes import make, shop
from sklearn import metrics

from dbt_segmentation.clustering.evaluation import cluster_means, measure, stability
from dbt_segmentation.kernels.silhouette import silhouettes, summarise
from dbt_segmentation.methods import METHODS
from dbt_segmentation.methods.base import Task
from dbt_segmentation.methods.sweep import Search, Sweep

SHAPES = ["blobs", "lattice", "duplicates", "discrete_column"]


def voronoi(points, k):
    return np.unique(cdist(points, points[:k]).argmin(axis=1), return_inverse=True)[1]


def score(points, labels):
    return silhouettes(points, labels, summarise(points, labels), np.ones(len(points), dtype=bool))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("dimensions", "k"), [(1, 6), (3, 4), (8, 150)])
def test_small_inputs_match_scikit_learn(shape, dimensions, k):
    points = make(shape, 500, dimensions)
    labels = voronoi(points, k)
    labels[-50:] = -1
    kept, kept_labels = points[:-50], labels[:-50]

    scores = score(points, np.where(labels < 0, -1, 10 + 3 * labels))
    expected = metrics.silhouette_samples(cdist(kept, kept), kept_labels, metric="precomputed")
    assert summarise(points, labels).is_exact
    assert np.isnan(scores[-50:]).all()
    np.testing.assert_allclose(scores[:-50], expected, atol=1e-9)

    found = measure(points, labels)
    means = np.array([points[labels == label].mean(axis=0) for label in range(labels.max() + 1)])
    np.testing.assert_allclose(cluster_means(points, labels), means, atol=1e-12)
    assert found["inertia"] == pytest.approx(np.square(kept - means[kept_labels]).sum())
    assert found["davies_bouldin"] == pytest.approx(metrics.davies_bouldin_score(kept, kept_labels))
    assert found["calinski_harabasz"] == pytest.approx(
        metrics.calinski_harabasz_score(kept, kept_labels)
    )


@pytest.mark.parametrize(
    ("points", "k", "tolerance"),
    [(shop(7_000), 4, 0.001), (shop(7_000), 1_000, 0.005), (make("blobs", 7_000, 25), 6, 0.003)],
    ids=["shop", "many_clusters", "wide"],
)
def test_estimated_silhouettes_are_close(points, k, tolerance):
    labels = voronoi(points, k)
    errors = score(points, labels) - metrics.silhouette_samples(points, labels)
    assert not summarise(points, labels).is_exact
    assert abs(errors.mean()) < tolerance
    assert np.quantile(abs(errors), 0.99) < 10 * tolerance


def test_a_row_outside_the_summary_counts_every_member():
    groups = summarise(np.array([[0.0], [2], [10]]), np.array([1, 1, 2]))
    scores = silhouettes(
        np.array([[0.0], [0], [10], [9]]),
        np.array([1, 1, 2, 2]),
        groups,
        np.array([True, False, True, False]),
    )
    assert scores == pytest.approx([1 - 2 / 10, 1 - 1 / 10, 0, 1 - 1 / 8])


@pytest.mark.parametrize("labels", [[-1, -1, -1], [0, 0, -1]])
def test_under_two_clusters_nothing_is_defined(labels):
    points, labels = np.array([[0.0], [2], [10]]), np.array(labels)
    found = measure(points, labels)
    assert np.isnan(score(points, labels)).all()
    assert set(found) <= {"inertia"}


def test_separate_blobs_are_stable_and_slices_of_one_blob_are_not():
    def stability_of(points, algorithm, **options):
        method, task = (
            METHODS[algorithm](**options),
            Task(points, len(points), Sweep(points, Search(3, 3))),
        )
        return stability(task, method, method.fit(task))

    random = np.random.default_rng(0)
    blob = random.normal(size=(9_000, 3))
    blobs = blob + 20 * np.eye(3)[random.integers(3, size=9_000)]
    for points, low, high in ((blobs, 0.99, 1), (blob, 0, 0.7)):
        assert low <= stability_of(points, "kmeans", k=3) <= high
        assert low <= stability_of(points, "agglomerative", k=3) <= high
    assert stability_of(blobs, "dbscan", eps=0.8) > 0.9
    assert stability_of(blobs, "dbscan", eps=1e-6) is None
