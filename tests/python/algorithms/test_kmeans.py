import numpy as np
import pytest
from scipy.spatial.distance import cdist
from shapes import make, shop
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, make_blobs
from sklearn.metrics import silhouette_score

from dbt_segmentation.methods import kmeans
from dbt_segmentation.methods.sweep import Candidate, choose_k, sweep


def inertia(points, partition):
    return np.square(points - partition.anchors[partition.labels]).sum()


def fit(points, k, previous=None):
    return kmeans.fit(points, sweep(points, [k])[0], previous)


def test_iris_reaches_the_textbook_optimum():
    points = load_iris().data
    partition = fit(points, 3)
    assert inertia(points, partition) == pytest.approx(78.8514, abs=1e-4)
    assert sorted(np.bincount(partition.labels)) == [38, 50, 62]


def test_three_blobs_choose_three():
    points, _ = make_blobs(200, n_features=2, centers=3, cluster_std=0.8, random_state=0)
    candidates = sweep(points, range(1, 13))
    assert choose_k(candidates, 2, 12).k == 3
    centroids = sorted(kmeans.fit(points, candidates[2]).anchors.tolist())
    expected = [(-1.7064, 2.9276), (0.9901, 4.4467), (1.9576, 0.8104)]
    np.testing.assert_allclose(centroids, expected, atol=1e-4)


def test_small_sweeps_report_exact_figures():
    points = make("duplicates", 400, 3)
    first, *others = sweep(points, range(1, 6))
    assert first.silhouette is None
    assert first.inertia == pytest.approx(points.var(axis=0).sum() * len(points))
    for candidate in others:
        squared = cdist(points, candidate.centroids, "sqeuclidean")
        assert not candidate.is_estimated
        assert candidate.inertia == pytest.approx(squared.min(axis=1).sum())
        assert candidate.silhouette == pytest.approx(silhouette_score(points, squared.argmin(1)))


@pytest.mark.parametrize("points", [shop(20_000), make("blobs", 20_000, 12)], ids=["shop", "wide"])
def test_large_sweeps_are_as_good_as_scikit_learn(points):
    for candidate in sweep(points, [3, 5, 8]):
        reference = KMeans(candidate.k, n_init=5, random_state=0).fit(points).inertia_
        partition = kmeans.fit(points, candidate)
        assert candidate.is_estimated
        assert inertia(points, partition) <= reference * 1.015
        assert candidate.inertia == pytest.approx(inertia(points, partition), rel=0.01)
        assert np.array_equal(partition.labels, cdist(points, partition.anchors).argmin(axis=1))
        sampled = silhouette_score(points[:3_000], partition.labels[:3_000])
        assert candidate.silhouette == pytest.approx(sampled, abs=0.02)


@pytest.mark.parametrize("dimensions", [3, 12])
def test_a_late_far_outlier_gets_its_own_cluster(dimensions):
    points = make("far_outlier", 40_000, dimensions)
    partition = fit(points, 6)
    assert np.bincount(partition.labels).min() == 1
    others = np.delete(points, 20_000, axis=0)
    reference = KMeans(5, n_init=3, random_state=0).fit(others).inertia_
    assert inertia(points, partition) <= reference * 1.015


def test_previous_centroids_are_kept_only_while_nearly_as_good():
    # Four corners of a near-square can be halved either way.
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], dtype=float)
    by_height = np.array([[0.5, 0], [0.5, 1]])
    kept = fit(corners * [1.005, 1], 2, by_height)
    assert (kept.parameters["start"], kept.labels.tolist()) == ("previous", [0, 1, 0, 1])
    dropped = fit(corners * [1.05, 1], 2, by_height)
    assert dropped.parameters["start"] == "fresh"
    assert dropped.labels[0] == dropped.labels[1] != dropped.labels[2]


def test_previous_centroids_far_from_every_row_leave_no_cluster_empty():
    points = make("blobs", 300, 2)
    partition = fit(points, 3, np.full((3, 2), 1e3))
    assert set(partition.labels.tolist()) == {0, 1, 2}


@pytest.mark.parametrize("repeats", [1, 10_000])
def test_two_distinct_rows_give_two_clusters(repeats):
    points = np.repeat([[0.1, 0.2], [0.3, 0.7]], [repeats, 1], axis=0)
    candidates = sweep(points, range(1, 13))
    assert [candidate.k for candidate in candidates] == [1, 2]
    assert choose_k(candidates, 2, 12).k == choose_k(candidates, 4, 12).k == 2
    assert sorted(np.bincount(kmeans.fit(points, candidates[1]).labels)) == [1, repeats]


def test_a_straight_curve_falls_back_to_the_silhouette():
    curve = [(1, 100, None), (2, 79, 0.1), (3, 60, 0.2), (4, 40, 0.5), (5, 20, 0.3)]
    candidates = [Candidate(*row, np.zeros((row[0], 1)), False) for row in curve]
    choice = choose_k(candidates, 2, 5)
    assert choice.k == 4
    assert "silhouette" in choice.reason


def test_one_round_blob_gets_a_k_in_range():
    points = np.random.default_rng(0).normal(size=(500, 3))
    assert 6 <= choose_k(sweep(points, range(1, 10)), 6, 9).k <= 9
