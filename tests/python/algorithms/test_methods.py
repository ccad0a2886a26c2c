"""What every method in the registry must do, and each one against an independent implementation."""

import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import ndimage, stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from shapes import is_same_partition, make
from sklearn import cluster, metrics
from sklearn.preprocessing import scale

from clusterings import Nights, blobs
from dbt_segmentation.clustering.labelling import Model
from dbt_segmentation.errors import InputError
from dbt_segmentation.methods import METHODS, hdbscan, kmedoids
from dbt_segmentation.methods.base import Task
from dbt_segmentation.methods.sweep import Search, Sweep

AS_GIVEN = {"log": [], "scale": False, "exclude_outliers": False}


def fit(algorithm, points, metric="euclidean", **options):
    task = Task(points, len(points), Sweep(points, Search()), metric)
    return METHODS[algorithm].checked(algorithm, options).fit(task)


def as_table(points):
    return pd.DataFrame(points).add_prefix("f").rename_axis("customer_id").reset_index()


def run(table, algorithm, options=None, **settings):
    """The labels in the table's order, and the stored fit."""
    nights = Nights()
    labels = nights.run(table, algorithms={algorithm: options}, **settings)
    (row,) = nights.stored()
    return labels.set_index("customer_id").loc[table.customer_id.astype(str)], row.fit


@pytest.mark.parametrize("algorithm", METHODS)
def test_a_method_finds_separate_groups_in_any_order_and_labels_newcomers(algorithm):
    table = blobs(a=120, b=90, c=60)
    labels, _ = run(table, algorithm)
    assert metrics.adjusted_rand_score(labels.index.str[0], labels.cluster_id) > 0.9
    assert labels.silhouette.mean() > 0.7

    nights, settings = Nights(), {"algorithms": {algorithm: None}}
    shuffled = nights.run(table.sample(frac=1, random_state=0), refit=False, **settings)
    assert shuffled.set_index("customer_id").cluster_id.to_dict() == labels.cluster_id.to_dict()

    newcomers = pd.DataFrame({"customer_id": list("ABC"), "u": [0.1, 10, 0], "v": [0, 0.1, 10]})
    frozen = nights.run(pd.concat([table, newcomers]), **settings).set_index("customer_id")
    assert frozen.cluster_id[labels.index].equals(labels.cluster_id)
    assert frozen.cluster_id[list("ABC")].tolist() == [1, 2, 3]
    assert not frozen.is_fitted[list("ABC")].any()
    # Spark sends a model to its executors.
    assert pickle.loads(pickle.dumps(Model(nights.stored()[0].fit, False))).fit.centroids


@pytest.mark.parametrize("algorithm", METHODS)
@pytest.mark.parametrize("rows", [[0, 1], [0, 0, 1], [0, 1, 5] * 40, [0] * 99 + [1]], ids=len)
def test_a_method_copes_with_few_or_tied_rows(algorithm, rows):
    labels, _ = run(as_table(np.c_[rows, rows]), algorithm)
    assert labels.groupby(np.array(rows)).cluster_id.nunique().max() == 1
    assert np.isfinite(labels.distance[labels.cluster_id > 0]).all()


@pytest.mark.parametrize(
    ("algorithm", "distance"),
    [(name, each) for name, method in METHODS.items() for each in method.distances],
)
def test_silhouettes_are_in_the_methods_own_distance(algorithm, distance):
    points = np.random.default_rng(0).normal(size=(150, 5)) + 9 * np.eye(5)[np.arange(150) % 3]
    metric = "cityblock" if algorithm == "kmedians" else distance
    between = {
        "jaccard": lambda: cdist(points > 0, points > 0, "jaccard"),
        "gower": lambda: cdist(*[points / np.ptp(points, axis=0)] * 2, "cityblock") / 5,
    }.get(distance, lambda: cdist(points, points, metric))()
    np.fill_diagonal(between, 0)
    labels, stored = run(as_table(points), algorithm, distance=distance, **AS_GIVEN)
    kept = labels.cluster_id.to_numpy() > 0
    expected = metrics.silhouette_samples(
        between[kept][:, kept], labels.cluster_id[kept], metric="precomputed"
    )
    np.testing.assert_allclose(labels.silhouette[kept], expected, atol=1e-9)
    assert stored.findings["evaluation"]["inertia"] > 0
    if algorithm == "kmedoids":
        medoids = labels.reset_index().groupby("cluster_id").distance.idxmin()[labels.cluster_id]
        np.testing.assert_allclose(labels.distance, between[np.arange(150), medoids], atol=1e-9)


@pytest.mark.parametrize(
    ("algorithm", "distance"), [("kmeans", "gower"), ("dbscan", "jaccard"), ("kmedians", "cosine")]
)
def test_a_senseless_pairing_is_refused_by_name(algorithm, distance):
    with pytest.raises(InputError, match=f'{distance} distance, .*kmedoids.*; got "{algorithm}"'):
        run(blobs(a=3), algorithm, distance=distance)


def test_a_gaussian_mixture_is_a_fixed_point_of_em_with_scipys_densities():
    random = np.random.default_rng(0)
    points = np.vstack([random.normal(0, [3, 0.5], (300, 2)), random.normal([1, 2], 0.6, (150, 2))])
    labels, _ = run(as_table(points), "gaussian_mixture", **AS_GIVEN)
    shares = np.eye(2)[np.repeat([0, 1], [300, 150])].T
    for _ in range(100):
        shares = np.array(
            [
                each.mean()
                * stats.multivariate_normal(
                    np.average(points, 0, each), np.cov(points.T, aweights=each, bias=True)
                ).pdf(points)
                for each in shares
            ]
        )
        shares /= shares.sum(axis=0)
    assert (labels.cluster_id == shares.argmax(axis=0) + 1).mean() > 0.99
    assert abs(labels.probability - shares.max(axis=0)).mean() < 0.01


def test_divisive_halves_the_loosest_cluster_each_time():
    points = make("blobs", 400, 3)
    expected = np.zeros(400, dtype=int)
    for label in range(1, 5):
        loosest = (
            pd.DataFrame(points).groupby(expected).apply(lambda rows: rows.var().sum() * len(rows))
        )
        rows = np.flatnonzero(expected == loosest.idxmax())
        expected[
            rows[cluster.KMeans(2, n_init=10, random_state=0).fit_predict(points[rows]) == 1]
        ] = label
    found = fit("divisive", points, k=5).labels
    assert metrics.adjusted_rand_score(found, expected) > 0.97
    theirs = cluster.BisectingKMeans(5, init="k-means++", n_init=5, random_state=0).fit(points)
    assert np.array_equal(found, theirs.predict(points))


@pytest.mark.parametrize(
    ("algorithm", "peer", "options"),
    [
        ("optics", cluster.OPTICS(), {"min_samples": 12, "xi": 0.05}),
        ("hdbscan", cluster.HDBSCAN(copy=True), {"min_cluster_size": 12, "min_samples": 4}),
    ],
)
def test_density_methods_match_scikit_learn(algorithm, peer, options):
    points = make("blobs", 300, 3)
    found, expected = fit(algorithm, points, **options), peer.set_params(**options).fit(points)
    assert is_same_partition(found.labels, expected.labels_)
    assert np.array_equal(found.labels == -1, expected.labels_ == -1)
    predict = METHODS[algorithm]().predictor(found, "euclidean")
    assert np.array_equal(predict(points), found.labels)
    assert predict(np.full((1, 3), 1e3)) == [-1]


def test_cosine_options_are_in_the_cosine_distance():
    points = make("blobs", 200, 4)
    settings = AS_GIVEN | {"distance": "cosine"}
    labels, _ = run(as_table(points), "dbscan", {"eps": 0.02, "min_samples": 1}, **settings)
    expected = cluster.DBSCAN(0.02, min_samples=1, metric="cosine").fit_predict(points)
    assert is_same_partition(labels.cluster_id, expected)
    options = {"linkage": "average", "distance_threshold": 0.2}
    labels, _ = run(as_table(points), "agglomerative", options, **settings)
    expected = hierarchy.fcluster(hierarchy.linkage(points, "average", "cosine"), 0.2, "distance")
    assert is_same_partition(labels.cluster_id, expected)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("metric", "theirs"), [("euclidean",) * 2, ("manhattan", "cityblock")])
def test_kmedoids_finds_the_best_of_all_choices(seed, metric, theirs):
    points = make("duplicates", 45, 2, seed)
    between = cdist(points, points, theirs)
    best = min(
        between[list(each)].min(axis=0).sum() for each in itertools.combinations(range(45), 3)
    )
    medoids = fit("kmedoids", points, metric, k=3).anchors
    assert cdist(medoids, points, theirs).min(axis=0).sum() == pytest.approx(best)


def test_kmedoids_loses_little_by_trying_only_some_candidates(monkeypatch):
    points = make("blobs", 1_000, 8)
    whole = cdist(fit("kmedoids", points, k=8).anchors, points).min(axis=0).sum()
    monkeypatch.setattr(kmedoids, "_CANDIDATES", 150)
    assert cdist(fit("kmedoids", points, k=8).anchors, points).min(axis=0).sum() < 1.01 * whole


def test_kmedians_finds_the_best_of_all_splits():
    points = make("blobs", 11, 2)
    splits = (np.arange(1, 1024)[:, None] >> np.arange(11)) % 2 == 1
    best = min(
        sum(abs(part - np.median(part, axis=0)).sum() for part in (points[each], points[~each]))
        for each in splits
    )
    found = fit("kmedians", points, "manhattan", k=2)
    assert abs(points - found.anchors[found.labels]).sum() == pytest.approx(best)


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_grid_clusters_are_scipys_connected_dense_cells(dimensions):
    points = 1.5 * make("blobs", 2_000, dimensions)
    cells = tuple((np.floor(points) - np.floor(points).min(axis=0)).astype(int).T)
    counts = np.zeros([each.max() + 1 for each in cells])
    np.add.at(counts, cells, 1)
    expected = ndimage.label(counts >= 5, np.ones([3] * dimensions))[0][cells]
    is_near = ndimage.binary_dilation(counts >= 5, np.ones([3] * dimensions))[cells]
    found = fit("grid", points, cell_size=1, min_samples=5).labels
    assert is_same_partition(found[expected > 0], expected[expected > 0])
    assert np.array_equal(found >= 0, is_near)


def test_the_automatic_k_parts_two_near_groups_beside_far_ones():
    centres = np.array([[0, 0], [12, 0], [0, 90], [90, 40]])
    points = scale(centres.repeat(80, axis=0) + np.random.default_rng(0).normal(size=(320, 2)))
    assert is_same_partition(fit("kmeans", points).labels, np.arange(320) // 80)


def test_past_its_limit_a_method_fits_a_sample_and_labels_everyone(monkeypatch):
    monkeypatch.setattr(hdbscan, "_ROWS", 200)
    labels, stored = run(blobs(a=500, b=300, c=200), "hdbscan", {"min_cluster_size": 100})
    evaluation = stored.findings["evaluation"]
    assert (labels.is_fitted.sum(), evaluation["is_sampled"]) == (200, True)
    assert evaluation["parameters"]["min_cluster_size"] == 20
    assert metrics.adjusted_rand_score(labels.index.str[0], labels.cluster_id) > 0.98
