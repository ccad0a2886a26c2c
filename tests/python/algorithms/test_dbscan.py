import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from shapes import SHAPES, is_same_partition, make, shop
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

from dbt_segmentation.methods import dbscan
from dbt_segmentation.methods.base import nearest_anchor


def check_against_scikit_learn(points, eps, min_samples):
    partition = dbscan.fit(points, eps, min_samples)
    expected = DBSCAN(eps, min_samples=min_samples, algorithm="kd_tree").fit(points)
    cores = expected.core_sample_indices_
    assert set(map(tuple, partition.anchors)) == set(map(tuple, points[cores]))
    assert np.array_equal(partition.labels == -1, expected.labels_ == -1)
    assert is_same_partition(partition.labels[cores], expected.labels_[cores])
    assert set(partition.anchor_labels.tolist()) == set(range(expected.labels_.max() + 1))
    labeller = nearest_anchor(partition)
    assert np.array_equal(labeller(points), partition.labels)
    return partition


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("dimensions", [1, 2, 3, 4, 6, 8, 25])
def test_cores_clusters_and_noise_match_scikit_learn(shape, dimensions):
    points = make(shape, 1_000, dimensions, seed=dimensions)
    distances = np.sort(cdist(points[:100], points), axis=1)
    for min_samples, rank in ((1, 1), (4, 4), (6, 20), (30, 30)):
        # Halves put lattice points exactly eps apart.
        eps = np.median(distances[:, rank]) * 1.001
        eps = max(np.round(eps * 2) / 2, 0.5) if shape == "lattice" else eps or 0.01
        check_against_scikit_learn(points, eps, min_samples)


@pytest.mark.parametrize(("eps", "min_samples"), [(0.03, 4), (0.08, 6), (0.3, 50), (0.5, 900)])
def test_a_large_shop_matches_scikit_learn(eps, min_samples):
    check_against_scikit_learn(shop(15_000), eps, min_samples)


@pytest.mark.parametrize("eps", [1e-300, 1e-13, 1e9, 1e300])
@pytest.mark.parametrize("dimensions", [3, 12])
def test_extreme_eps(eps, dimensions):
    check_against_scikit_learn(make("duplicates", 300, dimensions), eps, 3)


@pytest.mark.parametrize("gap", [0.99, 1.01])
def test_full_cells_join_through_their_closest_points(gap):
    cloud = np.random.default_rng(0).uniform(0, 0.3, size=(400, 2))
    points = np.vstack([-cloud, cloud + gap / np.sqrt(2), [[0, 0], [gap / np.sqrt(2)] * 2]])
    assert check_against_scikit_learn(points, 1.0, 5).labels.max() == (gap > 1)


@pytest.mark.parametrize("dimensions", [1, 3, 12])
def test_a_row_that_repeats_heavily_is_one_anchor(dimensions):
    random = np.random.default_rng(0)
    points = np.vstack([np.zeros((500, dimensions)), random.normal(size=(2_000, dimensions))])
    anchors = check_against_scikit_learn(random.permutation(points), 0.5, 5).anchors
    assert len(anchors) == len(np.unique(anchors, axis=0))


def test_a_border_point_joins_its_nearest_core():
    points = np.array([-0.9, -0.6, -0.3, 0, 0.95, 1.85, 2.2, 2.5, 2.8])[:, None]
    labels = dbscan.fit(points, 1.0, 4).labels
    assert labels[3] != labels[4] == labels[5]


@pytest.mark.parametrize("eps", [0.3, None])
def test_nearly_identical_rows_take_little_memory(eps):
    points = 1 + np.random.default_rng(0).normal(scale=1e-9, size=(100_000, 3))
    tracemalloc.start()
    labels = dbscan.fit(points, eps, None).labels
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.bincount(labels[labels >= 0]).max() > 85_000
    assert peak < 200e6


def test_automatic_settings_find_separate_blobs():
    random = np.random.default_rng(0)
    blobs = random.integers(3, size=3_000)
    partition = dbscan.fit(random.normal(size=(3_000, 3)) + 20 * np.eye(3)[blobs], None, None)
    assert partition.parameters["min_samples"] == 6
    assert adjusted_rand_score(blobs, partition.labels) > 0.85


def test_automatic_eps_separates_heavy_duplicates():
    values = np.tile([0, 1, 5], 500)
    partition = dbscan.fit(values[:, None].astype(float), None, None)
    assert 0 < partition.parameters["eps"] < 1
    assert is_same_partition(partition.labels, values)


def test_a_sample_keeps_the_meaning_of_fixed_settings(monkeypatch):
    monkeypatch.setattr(dbscan, "_PAIR_WORK", 1e8)
    monkeypatch.setattr(dbscan, "_SCANNED_SAMPLE", 1_000)
    random = np.random.default_rng(0)
    points = make("blobs", 10_000, 3) @ np.linalg.qr(random.normal(size=(12, 3)))[0].T
    expected = DBSCAN(0.6, min_samples=24).fit(points).labels_
    partition = dbscan.fit(points, 0.6, 24)
    labels = nearest_anchor(partition)(points)
    assert len(partition.labels) == 1_000
    assert (partition.parameters["eps"], partition.parameters["min_samples"]) == (0.6, 24)
    assert ((labels == -1) == (expected == -1)).mean() > 0.88


def test_default_settings_split_a_large_shop_by_frequency():
    points = shop(50_000)
    labels = dbscan.fit(points, None, None).labels
    frequency_ranks = np.unique(points[:, 1], return_inverse=True)[1]
    assert labels.max() < 30
    assert adjusted_rand_score(frequency_ranks, labels) > 0.95
