"""The clustering examples, built by dbt and checked against pandas and scikit-learn."""

import json

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, make_blobs
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from builds import PROJECT, write_csv
from example_projects import copy_example

EXAMPLES = PROJECT / "examples"
RESAVED = ["semicolon_excel_d_m_yyyy", "dollar_income_us_dates"]
BLOB_POINTS, BLOBS = make_blobs(200, n_features=2, centers=3, cluster_std=0.8, random_state=0)


def clusterings_of(example):
    project = yaml.safe_load((example.project / "dbt_project.yml").read_text())
    return project["vars"]["seg_clusterings"]


def result(example, table, clustering, algorithm="kmeans"):
    return example.frame(
        f"from {table} where clustering = '{clustering}' and algorithm = '{algorithm}'"
    )


def labels(example, clustering, algorithm="kmeans"):
    """Labels by customer, for data whose ids are numbers."""
    rows = result(example, "seg_cluster_labels", clustering, algorithm)
    return rows.set_index(rows.customer_id.astype(int)).sort_index()


@pytest.fixture(scope="module")
def personality(data, tmp_path_factory):
    """The example, and in the same build a copy of its models for each re-saved file."""
    example = copy_example("personality", tmp_path_factory.mktemp("personality"))
    models = example.project / "models"
    clusterings = clusterings_of(example)
    files = {"personality_file": str(data / "personality" / "marketing_campaign.csv")}
    for name in RESAVED:
        for file in ["raw_customers.py", "raw_customers.yml", "customer_features.sql"]:
            text = (models / file).read_text().replace("personality_file", name)
            (models / f"{name}_{file}").write_text(
                text.replace("raw_customers", f"{name}_raw_customers")
            )
        files[name] = str(data / "personality" / f"{name}.csv")
        clusterings[name] = clusterings["personality"] | {"model": f"{name}_customer_features"}
    return example.build("--warn-error", seg_clusterings=clusterings, **files)


@pytest.fixture(scope="module")
def textbook(tmp_path_factory):
    """The iris example, with three made-up blobs as a second clustering."""
    example = copy_example("iris", tmp_path_factory.mktemp("iris"))
    rows = [(number, *point) for number, point in enumerate(BLOB_POINTS)]
    blobs = {
        "path": write_csv(example.folder / "blobs.csv", "customer_id,x,y", rows),
        "features": ["x", "y"],
        "scale": False,
        "algorithms": {"kmeans": {"k": "auto"}},
    }
    return example.build("--warn-error", seg_clusterings=clusterings_of(example) | {"blobs": blobs})


def test_personality_features(personality):
    assert personality.value("select count(*) from customer_features") == 2212
    assert personality.rows(
        "select is_feature, count(*) from seg_features where clustering = 'personality'"
        " group by 1 order by 1"
    ) == [(False, 8), (True, 23)]
    assert personality.value(
        "select correlation from seg_feature_correlations"
        " where clustering = 'personality' and feature_a = 'income' and feature_b = 'spend'"
    ) == pytest.approx(0.792740, abs=1e-6)


def test_personality_components(personality):
    deviations = pytest.approx([2.878602, 1.709469, 1.231687], abs=1e-6)
    points = personality.frame("from seg_cluster_points where clustering = 'personality'")
    assert np.stack(points.coordinates).std(axis=0, ddof=1).tolist() == deviations
    components = personality.frame("from seg_pca where clustering = 'personality'")
    assert (components.groupby("component").explained_variance.max() ** 0.5).tolist() == deviations


def test_personality_ward(personality):
    sizes = labels(personality, "personality", "agglomerative").cluster_id.value_counts()
    assert sizes.to_dict() == {1: 598, 2: 563, 3: 556, 4: 495}
    measures = result(personality, "seg_cluster_evaluation", "personality", "agglomerative")
    assert measures.silhouette.item() == pytest.approx(0.35549, abs=1e-5)


def test_personality_kmeans(personality):
    measures = result(personality, "seg_cluster_evaluation", "personality")
    assert measures.cluster_count.item() == 4
    assert measures.inertia.item() == pytest.approx(7553.64, abs=0.01)
    assert measures.silhouette.item() == pytest.approx(0.373, abs=5e-4)


def test_personality_dbscan(personality):
    assert (labels(personality, "personality", "dbscan").cluster_id == -1).sum() == 1833
    measures = result(personality, "seg_cluster_evaluation", "personality", "dbscan")
    assert measures.cluster_count.item() == 7
    assert measures.silhouette.item() == pytest.approx(0.24933, abs=1e-5)
    assert "noise" in measures.note.item()


def test_personality_response_by_cluster(personality, data):
    customers = pd.read_csv(data / "personality" / "marketing_campaign.csv", sep="\t", index_col=0)
    customers["accepted"] = customers.filter(like="AcceptedCmp").sum(axis=1)
    customers["has_accepted"] = customers.accepted > 0
    customers["purchases"] = customers.filter(regex="Num(Web|Catalog|Store)Purchases").sum(axis=1)
    clusters = customers.groupby(labels(personality, "personality").cluster_id)
    expected = {
        "customer_count": clusters.size(),
        "mean_campaigns_accepted": clusters.accepted.mean(),
        "any_campaign_share": clusters.has_accepted.mean(),
        "last_campaign_share": clusters.Response.mean(),
        "mean_discount_purchases": clusters.NumDealsPurchases.mean(),
        "discount_share": clusters.NumDealsPurchases.sum() / clusters.purchases.sum(),
    }
    found = personality.frame("from response_by_cluster where algorithm = 'kmeans' order by 2")
    np.testing.assert_allclose(found[list(expected)], pd.DataFrame(expected))


@pytest.mark.parametrize("name", RESAVED)
def test_a_resaved_file_gives_the_same_result(personality, name):
    assert personality.rows(f"from {name}_customer_features order by all") == personality.rows(
        "from customer_features order by all"
    )
    query = (
        "select algorithm, customer_id, cluster_id, cluster_name"
        " from seg_cluster_labels join seg_clusters using (clustering, algorithm, cluster_id)"
        " where clustering = '{}' order by all"
    )
    assert personality.rows(query.format(name)) == personality.rows(query.format("personality"))


def test_iris_clusters(textbook):
    measures = result(textbook, "seg_cluster_evaluation", "iris")
    assert measures.inertia.item() == pytest.approx(78.8514, abs=1e-4)
    flowers = labels(textbook, "iris")
    assert flowers.cluster_id.value_counts().to_dict() == {1: 62, 2: 50, 3: 38}
    assert flowers.distance[1] == pytest.approx(0.14135, abs=1e-5)
    assert textbook.rows("from clusters_by_species order by all") == [
        (1, "versicolor", 48),
        (1, "virginica", 14),
        (2, "setosa", 50),
        (3, "versicolor", 2),
        (3, "virginica", 36),
    ]


def test_iris_positions_and_distances(textbook):
    measurements = load_iris().data
    flowers = textbook.frame("from flower_positions order by flower_id::int")
    positions, components = flowers[["x", "y"]].to_numpy(), PCA(2).fit_transform(measurements)
    # A component's sign is arbitrary.
    signs = np.sign(positions[0] * components[0])
    np.testing.assert_allclose(positions, components * signs, atol=1e-6)

    centroids = pd.DataFrame(measurements).groupby(flowers.cluster_id).mean()
    found = textbook.frame("from centroid_distances order by flower_id::int, cluster_id")
    np.testing.assert_allclose(found.distance, cdist(measurements, centroids).ravel())


def test_three_blobs_are_found(textbook):
    chosen = "select k from seg_cluster_selection where clustering = 'blobs' and is_chosen"
    assert textbook.value(chosen) == 3
    assert pd.crosstab(labels(textbook, "blobs").cluster_id.to_numpy(), BLOBS).max().sum() == 198
    centroids = result(textbook, "seg_cluster_centroids", "blobs").coordinates
    np.testing.assert_allclose(
        sorted(map(tuple, centroids)),
        [(-1.7064, 2.9276), (0.9901, 4.4467), (1.9576, 0.8104)],
        atol=1e-4,
    )


def test_salon_lists_each_client_under_a_fitting_approach(tmp_path):
    salon = copy_example("salon", tmp_path).build("--warn-error")
    clients = pd.read_csv(EXAMPLES / "salon" / "made_up_clients.csv", index_col=0)
    born, visits, spend = (clients[column] for column in clients)
    features = pd.DataFrame({"age": 2024 - born, "visits": visits, "spend": spend / visits})
    groups = features.groupby(KMeans(3, n_init=20, random_state=0).fit_predict(scale(features)))

    lists = salon.rows("select client_ids, suggested_approach from client_lists")
    approaches = {tuple(ids): approach for ids, approach in lists}
    members = {group: tuple(ids) for group, ids in groups.groups.items()}
    assert set(approaches) == set(members.values())
    assert "premium" in approaches[members[groups.spend.mean().idxmax()]]
    assert "membership" in approaches[members[groups.visits.mean().idxmax()]]
    assert "reminder" in approaches[members[groups.visits.mean().idxmin()]]


def test_rfm_sweep_follows_scikit_learn(tmp_path):
    sweep = copy_example("rfm_sweep", tmp_path).build("--warn-error")
    orders = pd.read_csv(EXAMPLES / "rfm_sweep" / "made_up_orders.csv", parse_dates=["order_date"])
    orders["days_ago"] = (orders.order_date.max() - orders.order_date).dt.days
    rfm = orders.groupby("customer_id").agg(
        {"days_ago": "min", "order_id": "size", "amount": "sum"}
    )
    points = scale(np.log1p(rfm))

    assert sweep.rows("select transform from seg_features where is_feature") == [("log",)] * 3
    curve = sweep.frame("from k_sweep order by k").set_index("k")
    assert curve.index.tolist() == list(range(1, 21))
    expected = [KMeans(k, n_init=20, random_state=0).fit(points).inertia_ for k in curve.index]
    # Both searches are heuristic. Ours may find a better optimum, but not a much worse one.
    assert (curve.inertia / expected).between(0.9, 1.025).all()
    assert (curve.inertia / expected).mean() <= 1
    parameters = json.loads(sweep.value("select parameters from seg_cluster_evaluation"))
    assert curve.index[curve.is_chosen].tolist() == [parameters["k"]]


def test_baskets_are_grouped_by_what_they_hold(tmp_path):
    shop = copy_example("baskets", tmp_path).build("--warn-error")
    assert shop.rows("select typical_basket from typical_baskets order by cluster_id") == [
        (["coffee", "filters", "grinders"],),
        (["honey", "tea", "teapots"],),
        (["flour", "tins", "yeast"],),
    ]
    purchases = pd.read_csv(EXAMPLES / "baskets" / "made_up_purchases.csv")
    baskets = pd.crosstab(purchases.customer_id, purchases["product"]) > 0
    medoids = shop.frame("from typical_baskets").medoid_customer_id.astype(int)
    nearest = cdist(baskets, baskets.loc[medoids], "jaccard").min(axis=1)
    np.testing.assert_allclose(labels(shop, "baskets", "kmedoids").distance, nearest)
