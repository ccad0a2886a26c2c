"""Erasing people from stored fits, on made-up customers."""

import hashlib
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from clusterings import FORMAT_1, PEOPLE, Nights, blobs
from dbt_segmentation.methods import METHODS
from dbt_segmentation.steps.erasure import clean_store
from example_projects import copy_example, hide_library

STORE = "main_seg_internal.int_seg__fits"


def key_of(customer_id):
    return int(hashlib.md5(customer_id.encode()).hexdigest()[:15], 16)


def traces(nights, customer_id, point):
    """The stored rows whose text holds the person's hash or each figure of their point."""
    figures = [f"{value:.12f}"[:-3] for value in np.abs(point)]
    return [
        row[:3]
        for row in nights.session.sql("from fits").fetchall()
        if str(key_of(customer_id)) in (text := str(row)) or all(each in text for each in figures)
    ]


def erasing(nights, *ids):
    nights.session.execute("create or replace table erased as select unnest(?) customer_id", [ids])
    return {"erased_table": "erased"}


def points_of(labels):
    rows = labels.dropna(subset="x").set_index("customer_id")
    return pd.DataFrame(np.stack(rows.coordinates), rows.index)


def by_customer(labels):
    return labels.pivot(index="customer_id", columns="algorithm", values="cluster_id")


def test_an_erased_person_leaves_every_fit_and_other_labels_stay():
    nights, table = Nights(), blobs(a=60, b=50, c=40)
    everything = {"algorithms": dict.fromkeys(METHODS)}
    nights.run(table, "unused", **everything)
    nights.run(table, inputs={"owner": "dev"}, **everything)
    nights.run(table, refit=False, **everything)
    before = nights.run(table, **everything)
    point = points_of(before).loc["b7"]
    assert len(traces(nights, "b7", point)) == 3 * len(METHODS)

    after = nights.run(table, inputs=erasing(nights, "b7", "stranger"), **everything)
    assert traces(nights, "b7", point) == []
    assert by_customer(after).equals(by_customer(before).drop("b7"))


def test_the_centre_of_a_cluster_of_one_does_not_keep_their_figures():
    nights, table = Nights(), blobs(a=60, b=50, c=1)
    settings = {"algorithms": {"kmeans": {"k": 3}, "agglomerative": {"k": 3}}, "log": []}
    before = nights.run(table, refit=False, exclude_outliers=False, **settings)
    after = nights.run(table, inputs=erasing(nights, "c0"), exclude_outliers=False, **settings)
    assert traces(nights, "c0", points_of(before).loc["c0"]) == []
    assert by_customer(after).equals(by_customer(before).drop("c0"))


@pytest.mark.parametrize("step", [1, -1])
def test_people_leave_a_format_1_store_one_after_another(step):
    nights, table = Nights(), PEOPLE.reset_index()
    nights.session.read_parquet(str(FORMAT_1 / "int_seg__fits.parquet")).create("fits")
    settings = {"features": ["income", "visits", "plan"]}
    points = points_of(nights.run(table, "frozen", **settings))

    for person in ["a5", "b3", "c2", "a9", "b0"][::step]:
        assert traces(nights, person, points.loc[person])
        erasing(nights, person)
        frames = (nights.session.table(name) for name in ("fits", "erased"))
        nights.keep("fits", clean_store(nights.session, *frames))
        assert traces(nights, person, points.loc[person]) == []

    labels = by_customer(nights.run(table, "frozen", **settings))
    assert labels.kmeans.to_dict() == PEOPLE.frozen_kmeans.to_dict()
    (tree,) = [
        row.fit.form
        for row in nights.stored()
        if (row.clustering, row.algorithm, row.owner) == ("frozen", "agglomerative", "prod")
    ]
    # Of 35 distinct points, the five have gone, and few that could have been theirs.
    assert 27 <= len(tree.anchors) <= 30
    assert cdist(points.loc[["a0"]], tree.anchors).min() == 0


def test_an_erased_medoid_passes_to_the_nearest_member():
    nights, table = Nights(), blobs(a=60, b=50, c=40)
    settings, erased = {"algorithms": {"kmedoids": {"k": 3}}}, []
    labels = nights.run(table, refit=False, **settings)
    first = labels.query("cluster_id == 1").sort_values("distance")
    points = points_of(first)
    for medoid, heir in pairwise(first.customer_id[:3]):
        erased.append(medoid)
        labels = nights.run(table, inputs=erasing(nights, *erased), **settings)
        assert labels.query("cluster_id == 1 and distance == 0").customer_id.tolist() == [heir]
        assert traces(nights, medoid, points.loc[medoid]) == []


def test_without_a_clustering_only_a_store_with_fits_needs_the_library(tmp_path):
    bare, equipped = copy_example("salon", tmp_path / "a"), copy_example("salon", tmp_path / "b")
    hide_library(bare, installed=[])
    settings = {"seg_orders": {"table": "orders"}, "seg_erased": {"table": "gone"}}
    settings |= {"seg_clusterings": {}, "seg_forecast": False}
    selection = ("--select", "+seg_cluster_labels")
    inputs = """
        create table orders as select 'a' as customer_id, date '2024-01-01' as order_date, 5 amount;
        create table gone as select 'b3' as customer_id
    """
    old_tables = f"""
        create schema if not exists main_seg_internal;
        create or replace table {STORE} as from '{FORMAT_1 / "int_seg__fits.parquet"}';
        create table main_seg_internal.raw_seg__features as from gone
    """
    bare.rows(inputs)
    bare.build(*selection, **settings).rows(old_tables)
    assert "needs the package's Python library" in bare.refusal(*selection, **settings)

    holders = f"select count(*) from {STORE} where list_contains(member_keys, {key_of('b3')})"
    equipped.rows(f"{inputs}; {old_tables}")
    assert equipped.value(holders) == 6
    assert equipped.build(*selection, **settings).value(holders) == 0
    assert equipped.value(f"select count(model) from {STORE}") == 6
    assert not equipped.rows("from duckdb_tables() where table_name = 'raw_seg__features'")
