"""Rules, names and the weight of features, on made-up customers unless a test reads real data."""

import duckdb
import numpy as np
import pandas as pd
import pytest

from builds import Warehouse, write_csv
from clusterings import Nights, blobs, check_rules
from dbt_segmentation.errors import InputError

ODD = 'it\'s "odd" \\ ; --'


def awkward():
    random = np.random.default_rng(0)
    group = np.arange(900) % 3
    table = pd.DataFrame(
        {
            "customer_id": [f"p{number}" for number in range(900)],
            ODD: np.where(group == 0, ODD, random.choice(["a", "b"], 900)),
            "order": random.normal(np.where(group == 1, -0.004, 0.002), 0.001),
            "Born In": random.integers(1950, 1970, 900) + 30.0 * (group == 2),
        }
    )
    table.loc[::7, "order"], table.loc[::11, ODD], table.loc[::13, "Born In"] = None, None, None
    return table


def test_rules_hold_on_awkward_names_values_and_gaps():
    nights = Nights()
    labels = nights.run(awkward(), algorithms={"kmeans": {"k": 3}, "dbscan": None})
    rules = nights.rules(labels)
    agreements = check_rules(nights.session, "customers", labels, rules)
    assert agreements["kmeans"] > 0.95
    text = " ".join(rules.rule)
    assert all(part in text for part in ('"order"', '"Born In"', "'it''s \"odd\"", "is null"))


def test_a_rule_is_round_and_lies_in_the_gap_and_a_tiny_cluster_has_one():
    nights = Nights()
    table = blobs(a=3_000, b=3_000, c=2).assign(u=lambda rows: rows.u * 100 + 200)
    labels = nights.run(table, algorithms={"kmeans": {"k": 3}}, exclude_outliers=False, log=[])
    rules = nights.rules(labels)
    assert check_rules(nights.session, "customers", labels, rules) == {"kmeans": 1}
    bounds = rules.rule.str.extractall(r"u [<>]=? (\S+)")[0].astype(float)
    assert len(rules) == 3 and (bounds % 10 == 0).all() and bounds.between(450, 950).all()


def test_rules_from_a_sample_are_measured_on_everyone(monkeypatch):
    monkeypatch.setattr("dbt_segmentation.steps.rules._SAMPLE_ROWS", 300)
    nights = Nights()
    labels = nights.run(blobs(a=2_000), algorithms={"kmeans": {"k": 3}})
    assert (
        0.8 < check_rules(nights.session, "customers", labels, nights.rules(labels))["kmeans"] < 1
    )


def test_a_text_weighs_as_one_number_and_a_weight_as_so_many_copies():
    table = blobs(a=500).assign(
        kind=[*"abcdefg" * 71, "x", "y", "z"], flag=["yes", "no", "no", "no"] * 125
    )
    nights = Nights()
    settings = {"weights": {"v": 3, "flag": 0.5}, "algorithms": {"kmeans": {"k": 2}}}
    labels = nights.run(table, exclude_outliers=False, **settings)
    names = nights.stored()[0].fit.preparation.column_names
    assert names[2:10] == [f"kind = {each}" for each in [*"abcdefg", "(other)"]]
    variances = pd.Series(np.stack(labels.coordinates).var(axis=0))
    totals = variances.groupby([name.split()[0] for name in names]).sum()
    assert totals.to_dict() == pytest.approx({"u": 1, "v": 3, "kind": 1, "flag": 0.5})
    with pytest.raises(InputError, match=r'weights must list features \(u, v\); got "w"'):
        nights.run(blobs(a=9), weights={"w": 2})


@pytest.mark.parametrize(
    ("algorithm", "distance"), [("kmeans", "euclidean"), ("kmedoids", "gower")]
)
@pytest.mark.parametrize("k", ["auto", 4])
def test_mixed_personality_features_give_no_tiny_cluster(data, algorithm, distance, k):
    people = pd.read_csv(data / "personality" / "marketing_campaign.csv", sep="\t")
    table = pd.DataFrame(
        {
            "customer_id": people.ID,
            "income": people.Income,
            "age": 2021 - people.Year_Birth,
            "children": people.Kidhome + people.Teenhome,
            "spend": people.filter(like="Mnt").sum(axis=1),
            "education": people.Education,
            "marital_status": people.Marital_Status,
        }
    ).query("age < 90 and income < 600000")
    labels = Nights().run(table, distance=distance, algorithms={algorithm: {"k": k}})
    sizes = labels.cluster_id.value_counts()
    assert sizes.min() >= 0.05 * len(table)
    if (algorithm, k) == ("kmeans", 4):
        assert sizes.tolist() == pytest.approx([691, 568, 510, 443], abs=3)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A shop that is two weeks old, and tables in which each stands for one case."""
    warehouse = Warehouse(tmp_path_factory.mktemp("names"))
    random = np.random.default_rng(0)
    orders = [
        (f"c{random.integers(150)}", f"2024-03-{random.integers(1, 15):02}", amount)
        for amount in random.lognormal(4, 0.6, 300).round(2)
    ]
    orders = write_csv(warehouse.folder / "orders.csv", "customer_id,order_date,amount", orders)

    is_rich = np.arange(300) % 3 == 0
    lacking = pd.DataFrame(
        {
            "income": random.normal(np.where(is_rich, 90, 30), 3),
            "complaints": is_rich * (random.random(300) < 0.4) * 1,
            "yacht_length": np.where(is_rich & (random.random(300) < 0.7), np.nan, 5 + 9 * is_rich),
        }
    )
    middling = pd.DataFrame({"income": random.normal(np.arange(300) % 3 * 500 + 1234, 0.1)})
    speck = pd.DataFrame({"a": np.append(random.normal(size=299), 50)})
    cases = {
        "lacking": (lacking, {"algorithms": {"kmeans": {"k": 2}}, "weights": {"income": 9}}),
        "middling": (middling, {"algorithms": {"kmeans": {"k": 3}}}),
        "speck": (
            speck,
            {"algorithms": {"kmeans": {"k": 2}}, "exclude_outliers": False, "log": []},
        ),
        "given": (
            middling,
            {"algorithms": {"kmedoids": {"k": 3}, "gaussian_mixture": None}, "names": {2: ODD}},
        ),
    }
    clusterings = {
        "rfm": {"algorithms": {"divisive": None, "kmeans": None}, "names": {9: "Nobody"}}
    }
    habits = ["tenure_days", "average_order_value", "days_between_orders"]
    clusterings["habits"] = {"features": habits, "algorithms": {"kmeans": {"k": 3}}}
    for name, (table, settings) in cases.items():
        table.to_parquet(path := warehouse.folder / f"{name}.parquet")
        clusterings[name] = settings | {"path": str(path), "id": False, "features": list(table)}
    return warehouse.build(
        "--select",
        "+tag:seg_clusters",
        seg_orders={"path": orders},
        seg_frequency="days",
        seg_clusterings=clusterings,
    )


def names(built, clustering):
    query = f"from seg_clusters where clustering = '{clustering}' order by algorithm, cluster_id"
    return built.frame(query).cluster_name.tolist()


def test_names_are_true_in_real_units(built):
    young = " ".join(names(built, "rfm"))
    assert "days ago" in young and "purchase day" in young
    assert "inactive" not in young and "order" not in young
    assert sorted(names(built, "middling")) == ["high income", "income about 1730", "low income"]


def test_a_feature_that_most_members_lack_does_not_name_them(built):
    rich = names(built, "lacking")[1]
    assert "income" in rich and "complaints" not in rich and "yacht" not in rich


def test_behaviour_needs_no_feature_model(built):
    labelled = "select customer_id from seg_cluster_labels where clustering = 'habits' order by 1"
    assert built.rows(labelled) == built.rows(
        "select customer_id from seg_rfm_customers order by 1"
    )
    assert "tenure days" not in " ".join(names(built, "habits"))


def test_given_names_go_to_kmeans_or_else_the_first_method(built):
    assert [name == ODD for name in names(built, "given")] == [False] * 4 + [True, False]
    primary = "select distinct algorithm from seg_clusters where is_primary and clustering = 'rfm'"
    assert built.value(primary) == "kmeans"


def test_a_name_for_no_cluster_is_pointed_out(built):
    query = (
        "select clustering, algorithm, note from seg_cluster_evaluation where note like '%names%'"
    )
    ((*result, note),) = built.rows(query)
    assert result == ["rfm", "kmeans"]
    assert "These numbers under names match no cluster: 9." in note


def test_only_some_methods_have_medoids_and_probabilities(built):
    assert (
        built.rows(
            "select labels.algorithm, labels.distance, labels.cluster_id = clusters.cluster_id"
            " from seg_clusters as clusters"
            " join seg_cluster_labels as labels using (clustering, algorithm)"
            " where customer_id = medoid_customer_id"
        )
        == [("kmedoids", 0, True)] * 3
    )
    chances = (
        "select algorithm, count(*) from seg_cluster_labels where probability > 0.9 group by 1"
    )
    assert built.rows(chances) == [("gaussian_mixture", 300)]


def test_notes_flag_tiny_clusters_and_many_left_out(built):
    notes = dict(built.rows("select clustering, note from seg_cluster_evaluation"))
    assert "One cluster holds under 1%" in notes["speck"]
    assert "The fit left out 2" in notes["lacking"]
    assert notes["middling"] is None


def test_rules_reproduce_kmeans_on_olist(olist):
    assert kmeans_agreement(olist) >= 0.95


def kmeans_agreement(warehouse):
    labels, rules = (
        warehouse.frame(f"from {name}") for name in ("seg_cluster_labels", "seg_clusters")
    )
    assert rules.query("algorithm != 'dbscan'").rule.notna().all()
    with duckdb.connect(warehouse.database) as session:
        return check_rules(session, "seg_customer_features", labels, rules)["kmeans"]


def test_rules_reproduce_kmeans_on_online_retail(data, warehouse):
    columns = {"customer_id": "CustomerID", "order_id": "InvoiceNo", "order_date": "InvoiceDate"}
    columns |= {"quantity": "Quantity", "unit_price": "UnitPrice"}
    (path,) = data.rglob("online_retail.parquet")
    warehouse.build("--select", "+seg_clusters", seg_orders={"path": str(path), "columns": columns})
    assert kmeans_agreement(warehouse) >= 0.88
    assert not warehouse.rows("from seg_clusters where cluster_name like '%typical%'")
