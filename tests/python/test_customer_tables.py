"""Clusterings of awkward made-up tables, all in one build."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score

from builds import PROJECT, Warehouse
from clusterings import Nights
from dbt_segmentation.errors import InputError

KMEANS = {"kmeans": {"k": 2}}


def people(count=400):
    random = np.random.default_rng(0)
    is_rich = np.arange(count) % 4 == 0
    return pd.DataFrame(
        {
            "customer_id": [f"p{number}" for number in range(count)],
            "income": np.where(is_rich, 90, 30) + random.normal(0, 4, count),
            "NumChildren": np.where(is_rich, 0, random.integers(1, 4, count)),
            "plan": np.where(is_rich, "gold", "basic"),
            "constant": 1,
            "blank": None,
            "email": [f"{number}@example.com" for number in range(count)],
        }
    )


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    warehouse = Warehouse(tmp_path_factory.mktemp("tables"))
    random = np.random.default_rng(1)
    gappy = people()
    gappy.loc[0, "income"], gappy.loc[1, "income"], gappy.loc[2, "plan"] = None, 1e6, None
    points = {"features": ["a", "b"], "log": [], "scale": False, "exclude_outliers": False}
    mixed = {
        "features": ["income", "NumChildren", "plan", "constant", "blank"],
        "describe": ["email"],
    }

    def table(values):
        return pd.DataFrame(values, columns=["a", "b"]).rename_axis("customer_id").reset_index()

    cases = {
        "plain": (people(), mixed),
        "shuffled": (people().sample(frac=1, random_state=0), mixed),
        "gappy": (gappy, mixed | {"algorithms": KMEANS, "log": []}),
        "unnamed": (
            people()[["income"]],
            {"id": False, "features": ["income"], "algorithms": KMEANS},
        ),
        "identical": (table(np.ones((50, 2))), points),
        "three_kinds": (
            table(np.arange(60).repeat(2).reshape(-1, 2) % 3),
            points | {"algorithms": {"kmeans": {"k": 7}, "agglomerative": {"k": 7}}},
        ),
        "blob": (
            table(random.normal(size=(300, 2))),
            points
            | {
                "algorithms": {
                    "kmeans": None,
                    "dbscan": {"eps": 0.05},
                    "agglomerative": {"linkage": "average", "distance_threshold": 1.5},
                }
            },
        ),
        "crowd": (
            table(1 + random.normal(0, 1e-9, (100_000, 2))),
            points | {"algorithms": {"dbscan": {"eps": 0.3}}},
        ),
    }
    clusterings = {}
    for name, (frame, settings) in cases.items():
        frame.to_parquet(path := warehouse.folder / f"{name}.parquet", index=False)
        clusterings[name] = settings | {"path": str(path)}
    return warehouse.build(seg_clusterings=clusterings)


def test_without_orders_the_rfm_tables_are_empty(built):
    assert built.value("select count(*) from seg_customers") == 0
    assert not built.value("select is_demo from seg_build")


def test_row_order_makes_no_difference(built):
    query = (
        "select * exclude clustering from seg_cluster_labels where clustering = '{}' order by all"
    )
    assert built.rows(query.format("plain")) == built.rows(query.format("shuffled")) != []


def test_names_say_what_sets_a_cluster_apart(built):
    assert built.rows(
        "select cluster_name from seg_clusters where clustering = 'gappy' order by cluster_id"
    )[1] == ("mostly no children, plan gold",)
    names = built.frame(
        "from seg_clusters where clustering = 'plain' and algorithm = 'kmeans'"
    ).cluster_name
    assert "very high income, no children, plan gold" in set(names)


def test_gaps_and_outliers_are_labelled_but_not_fitted(built):
    left_out = (
        "select customer_id from seg_cluster_labels where clustering = 'gappy' and not is_fitted"
    )
    assert sorted(built.rows(left_out)) == [("p0",), ("p1",), ("p2",)]
    features = built.frame("from seg_features where clustering = 'gappy'").set_index("feature")
    assert features.loc["income", ["missing_count", "outlier_count"]].tolist() == [1, 1]
    assert "constant" in features.note["constant"]
    assert "empty" in features.note["blank"]


def test_a_described_column_with_many_values_is_folded(built):
    values = built.frame(
        "from seg_cluster_breakdown where clustering = 'gappy' and feature = 'email'"
    )
    assert values.value.nunique() == 51
    assert values.customer_count.sum() == 400


def test_degenerate_tables_say_why(built):
    results = built.frame("from seg_cluster_evaluation").set_index(["clustering", "algorithm"])
    assert "all 50 rows have the same features" in results.note["identical", "kmeans"]
    assert results.cluster_count["three_kinds"].tolist() == [3, 3]
    assert "fewer distinct rows" in results.note["three_kinds", "kmeans"]
    assert results.cluster_count["crowd", "dbscan"] == 1
    assert np.isnan(results.silhouette["crowd", "dbscan"])
    assert "Mostly noise" in results.note["blob", "dbscan"]
    k, reason = built.rows(
        "select k, reason from seg_cluster_selection where clustering = 'blob' and is_chosen"
    )[0]
    assert json.loads(results.parameters["blob", "kmeans"])["k"] == k
    assert reason


def test_a_cut_at_a_distance_and_its_dendrogram(built):
    rows = built.frame(
        "from seg_cluster_labels join seg_cluster_points using (clustering, customer_id)"
        " where clustering = 'blob' and algorithm = 'agglomerative'"
    )
    tree = linkage(np.stack(rows.coordinates), "average")
    assert adjusted_rand_score(rows.cluster_id, fcluster(tree, 1.5, "distance")) == 1
    merges = built.frame("from seg_dendrogram where clustering = 'blob' order by merge_id")
    np.testing.assert_allclose(merges[["height", "size"]], tree[::-1, 2:][: len(merges)])


def test_a_files_rows_can_be_numbered(built):
    ids = built.rows("select customer_id from seg_cluster_points where clustering = 'unnamed'")
    assert sorted(int(each) for (each,) in ids) == list(range(1, 401))


def test_figures_and_correlations_match_pandas(built):
    table = people()[["income", "NumChildren"]]
    features = built.frame("from seg_features where clustering = 'plain'").set_index("feature")
    figures = ["mean", "min", "lower_quartile", "median", "upper_quartile", "max"]
    expected = table.describe().drop(["count", "std"]).T
    np.testing.assert_allclose(features.loc[list(table), figures], expected)
    np.testing.assert_allclose(features.deviation[list(table)], table.std(ddof=0))
    assert built.rows(
        "select * exclude clustering from seg_feature_correlations where clustering = 'plain'"
    ) == [
        ("income", "NumChildren", pytest.approx(table.corr().iloc[0, 1])),
        ("NumChildren", "income", pytest.approx(table.corr().iloc[0, 1])),
    ]


@pytest.mark.parametrize(
    ("table", "features", "message"),
    [
        (people().replace({"p7": "p3"}), ["income"], 'the id column "customer_id" repeats "p3"'),
        (people().replace({"p7": None}), ["income"], "is empty in 1 of the rows"),
        (people(3_000), ["email"], '"email" has 3,000 different values'),
        (people().assign(a=np.arange(400) * 1e-200), ["a"], '"a" reaches 3.99e-198.* Rescale'),
        (people().assign(a=np.arange(400) * 1e200), ["a"], '"a" reaches 3.99e.202.* Rescale'),
    ],
)
def test_refusals(table, features, message):
    with pytest.raises(InputError, match=message):
        Nights().run(table, features=features)


def test_tiny_numbers_beside_an_ordinary_one_count_as_equal():
    tiny = np.append(np.arange(399) * 1e-200, 1)
    labels = Nights().run(people().assign(a=tiny), features=["income", "a"], algorithms=KMEANS)
    assert sorted(labels.cluster_id.value_counts()) == [100, 300]
    assert np.isfinite(labels[["distance", "silhouette"]]).all(axis=None)


def test_400_columns_are_correlated_in_little_memory(warehouse):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 400))).add_prefix("c")
    table.to_parquet(path := warehouse.folder / "wide.parquet")
    wide = {"features": list(table)[:200], "describe": list(table)[200:], "algorithms": KMEANS}
    warehouse.build(
        "--select",
        "+seg_feature_correlations",
        seg_clusterings={"a": {"path": str(path), "id": False, **wide}},
        environment={"SEG_MEMORY_LIMIT": "400MB"},
    )
    found = warehouse.frame("select correlation from seg_feature_correlations").correlation
    np.testing.assert_allclose(found, table.corr().to_numpy()[~np.eye(400, dtype=bool)], atol=1e-12)


def test_without_a_clustering_no_python_runs_and_every_table_is_empty(built, warehouse):
    warehouse.rows(
        "create table orders as"
        " select 'a' as customer_id, date '2024-01-01' as order_date, 5 as amount"
    )
    selection = ("--select", "+tag:seg_clusters")
    warehouse.build(
        *selection, seg_orders={"table": "orders"}, seg_clusterings={}, seg_forecast=False
    )
    assert "python table model" not in warehouse.output
    for path in (PROJECT / "models" / "clusters").glob("seg_*.sql"):
        assert warehouse.rows(f"describe {path.stem}") == built.rows(f"describe {path.stem}")
        assert warehouse.rows(f"from {path.stem}") == []


def test_a_bad_option_stops_the_build_before_any_public_table(warehouse):
    output = warehouse.refusal(seg_clusterings={"a": {"algorithms": {"kmeans": {"k": 1}}}})
    assert 'a.algorithms.kmeans.k must be "auto" or a whole number from 2 to 200; got 1' in output
    assert not warehouse.rows("from duckdb_tables() where schema_name = 'main'")
