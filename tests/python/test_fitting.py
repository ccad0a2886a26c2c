"""What a refit keeps, through the library alone."""

import numpy as np
import pyarrow as pa
import pytest

from dbt_segmentation.clustering.customers import Customers
from dbt_segmentation.clustering.findings import find_split
from dbt_segmentation.clustering.fitting import Job, fit_clustering
from dbt_segmentation.clustering.recipe import Recipe
from dbt_segmentation.errors import InputError
from dbt_segmentation.steps.fits import check_settings

SETTINGS = {
    "features": ["u", "v"], "log": "auto", "scale": True, "pca": None, "exclude_outliers": False,
    "algorithms": {"kmeans": {"k": "auto", "k_range": [2, 12]}},
}  # fmt: skip


def fit(points, earlier=None, **settings):
    features = {
        name: pa.chunked_array([column.tolist()])
        for name, column in zip("uv", points.T, strict=True)
    }
    keys = np.arange(len(points))
    customers = Customers(pa.chunked_array([keys.astype(str)]), keys, features)
    job = Job(
        "a",
        Recipe.of("a", SETTINGS | settings),
        customers,
        len(points),
        {"kmeans": earlier} if earlier else {},
        print,
    )
    return fit_clustering(job)["kmeans"]


def ring(k, count):
    angles = np.arange(count) % k * 2 * np.pi / k
    return np.c_[np.cos(angles), np.sin(angles)] + np.random.default_rng(0).normal(
        0, 0.02, (count, 2)
    )


@pytest.mark.parametrize(
    ("count", "settings", "k"),
    [(599, {}, 3), (151, {}, 3), (600, {}, 4), (148, {}, 4), (300, {"pca": 2}, 4)],
)
def test_k_is_kept_until_the_rows_halve_or_double_or_the_settings_change(count, settings, k):
    first = fit(ring(3, 300))
    assert len(first.centroids) == 3
    assert len(fit(ring(4, count), first, **settings).centroids) == k


def test_the_log_is_kept():
    skewed = np.random.default_rng(0).lognormal(size=(300, 2))
    assert [each.is_logged for each in fit(ring(3, 300)).preparation.features] == [False, False]
    assert [each.is_logged for each in fit(ring(3, 300), fit(skewed)).preparation.features] == [
        True,
        True,
    ]


def test_a_listed_log_applies_once_a_constant_feature_varies():
    first = fit(ring(3, 300) * [1, 0], log=["v"])
    features = fit(ring(3, 300), first, log=["v"]).preparation.features
    assert [each.is_logged for each in features] == [False, True]


def test_a_kept_log_passes_over_a_feature_that_became_text():
    skewed = np.random.default_rng(0).lognormal(size=(300, 2))
    later = skewed.astype(object)
    later[:, 1] = ["low", "high"] * 150
    features = fit(later, fit(skewed)).preparation.features
    assert [(each.is_logged, each.categories) for each in features] == [
        (True, None),
        (False, ["high", "low"]),
    ]


def test_a_round_blob_is_not_reshuffled_although_its_components_turn():
    points = np.random.default_rng(0).normal(size=(2_000, 2))
    settings = {"pca": 2, "algorithms": {"kmeans": {"k": 3, "k_range": [2, 12]}}}
    first = fit(points[:1_600], **settings)
    second = fit(points, first, **settings)
    assert np.mean(second.members.cluster_ids[:1_600] == first.members.cluster_ids) > 0.9


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (
            {"algorithms": {"kmeans": {"k": 1}}},
            'algorithms.kmeans.k must be "auto" or a whole number from 2 to 200; got 1',
        ),
        (
            {"algorithms": {"kmeans": {"k_range": [5, 3]}}},
            "algorithms.kmeans.k_range must be [lowest, highest]",
        ),
        (
            {"algorithms": {"kmeans": {"n": 3}}},
            'algorithms.kmeans must have keys among k, k_range; got "n"',
        ),
        ({"algorithms": {"kmeans": 3}}, "algorithms.kmeans must be a dict; got 3"),
        ({"algorithms": {"ward": None}}, "algorithms must have keys among kmeans, agglomerative,"),
        ({"algorithms": ["kmeans"]}, 'algorithms must be a dict; got ["kmeans"]'),
        ({"algorithms": {}}, "algorithms must not be empty"),
        (
            {"algorithms": {"dbscan": {"eps": 0}}},
            'algorithms.dbscan.eps must be "auto" or a number above 0; got 0',
        ),
        (
            {"algorithms": {"agglomerative": {"k": 3, "distance_threshold": 2}}},
            "algorithms.agglomerative must have at most one of",
        ),
        ({"log": ["age"]}, 'log must list features (u, v); got "age"'),
        ({"pca": True}, "pca must be a whole number from 1 to 200; got true"),
        ({"refit": "no"}, 'refit must be true or false; got "no"'),
    ],
)
def test_a_bad_option_is_named_with_its_rule(values, message):
    with pytest.raises(InputError) as error:
        check_settings({"seg_clusterings": {"a": SETTINGS | values}})
    assert str(error.value).startswith(f"seg_clusterings.a.{message}")


def test_a_kept_choice_that_a_fresh_build_would_change_is_noted():
    def stale(found):
        return found.findings["evaluation"]["stale_choices"]

    first = fit(ring(3, 300))
    assert stale(first) is stale(fit(ring(3, 310), first)) is None
    assert "k = 3 is kept from an earlier build; a fresh one would choose 4" in stale(
        fit(ring(4, 300), first)
    )
    skewed = np.random.default_rng(0).lognormal(size=(300, 2))
    assert "A fresh build would take the log of u." in stale(fit(skewed, first))


def test_clusters_that_repeat_two_text_features_are_a_mere_split():
    places = np.arange(180)
    columns = {
        "size": np.array(list("SML"))[places % 3],
        "shop": np.array(list("abc"))[places // 60],
    }
    features = {name: pa.chunked_array([values]) for name, values in columns.items()}
    customers = Customers(pa.chunked_array([places.astype(str)]), places, features)
    crossed = places % 3 + 3 * (places // 60)
    assert find_split(customers, places >= 0, crossed) == "size and shop"
    assert find_split(customers, places >= 0, places // 3 % 2) is None
