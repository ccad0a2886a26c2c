"""Cluster numbers and fitted models from one build to the next, on made-up blobs."""

import json
import shutil

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from clusterings import FORMAT_1, PEOPLE, Nights, blobs
from dbt_segmentation.clustering import store
from dbt_segmentation.clustering.numbering import number_clusters
from dbt_segmentation.errors import InputError
from example_projects import copy_example

LABELS_ONLY = ("--select", "+seg_cluster_labels")
PLAIN = {
    "log": [],
    "scale": False,
    "algorithms": {"kmeans": {"k": 3}, "agglomerative": {"k": 3}, "dbscan": {"eps": 2}},
}
STORE = "main_seg_internal.int_seg__fits"
FIRST, TURNED = blobs(a=50, b=40, c=30), blobs(a=50, b=60, c=70)
BY_FIRST_SIZES, BY_TURNED_SIZES = {"a": 1, "b": 2, "c": 3}, {"c": 1, "b": 2, "a": 3}

OLD_CLUSTERINGS = {
    "frozen": {"features": ["income", "visits", "plan"]},
    "nightly": {
        "features": ["income", "visits"],
        "algorithms": {"kmeans": {"k": 3}, "agglomerative": {"k": 3}, "dbscan": {"eps": 0.6}},
    },
}


def numbers(labels):
    """Each blob's cluster number, on which the algorithms must agree."""
    pairs = set(zip(labels.customer_id.str[0], labels.cluster_id, strict=True))
    assert len(pairs) == len(dict(pairs))
    return dict(pairs)


def statuses(nights, owner="prod"):
    return {row.status for row in nights.stored() if row.owner == owner}


def test_a_refit_keeps_the_numbers_and_a_full_refresh_starts_afresh():
    nights = Nights()
    assert numbers(nights.run(FIRST, **PLAIN)) == BY_FIRST_SIZES
    assert numbers(nights.run(TURNED, **PLAIN)) == BY_FIRST_SIZES
    assert numbers(nights.run(TURNED, full_refresh=True, **PLAIN)) == BY_TURNED_SIZES


def test_only_refit_true_replaces_a_frozen_fit():
    nights = Nights()
    nights.run(FIRST, refit=False, **PLAIN)
    nights.run(FIRST[:1], "other", full_refresh=True)
    with pytest.raises(InputError, match=r'frozen, but .* fitted with features \["u", "v"\]'):
        nights.run(FIRST, features=["u"], **PLAIN)
    with pytest.raises(InputError, match='"v" was a number column'):
        nights.run(FIRST.assign(v="far"), **PLAIN)

    # a0 has moved to blob c, and a newcomer lies far from all.
    moved = pd.DataFrame({"customer_id": ["a0", "new"], "u": [0, 40], "v": [10, 0]})
    labels = nights.run(pd.concat([TURNED[1:], moved]), full_refresh=True, **PLAIN)
    labels = labels.set_index(["customer_id", "algorithm"]).sort_index()
    assert labels.cluster_id["a0"].tolist() == [3, 3, 3]
    assert labels.cluster_id["new"].tolist() == [2, -1, 2]
    assert labels.is_fitted["a0"].all() and not labels.is_fitted["b59"].any()

    nights.run(TURNED, refit=True, algorithms={"kmeans": None})
    nights.run(TURNED, algorithms={"kmeans": None})
    assert statuses(nights) == {"fitted", "unused"}


def test_an_option_that_a_stored_fit_lacks_takes_its_default():
    nights = Nights()
    nights.run(FIRST, refit=False, **PLAIN)
    older = {"settings": {"exclude_outliers": None, "algorithms": {"kmeans": {"k_range": None}}}}
    nights.session.execute(
        "update fits set model = json_merge_patch(model, ?)", [json.dumps(older)]
    )
    nights.run(FIRST, **PLAIN)
    assert statuses(nights) == {"frozen"}


def test_owners_of_one_store_keep_their_own_fits():
    nights = Nights()
    nights.run(FIRST, refit=False, **PLAIN)
    before = nights.session.sql("from fits").fetchall()
    assert numbers(nights.run(TURNED, inputs={"owner": "dev"}, **PLAIN)) == BY_TURNED_SIZES
    assert nights.session.sql("from fits where owner = 'prod'").fetchall() == before


def test_a_source_that_lost_over_a_quarter_of_its_rows_is_refused():
    nights = Nights()
    nights.run(TURNED, refit=False, **PLAIN)
    nights.run(TURNED[:135], **PLAIN)
    message = "had 135 rows in the last build and has 101 now.* 101 to seg_accept_smaller_input"
    with pytest.raises(InputError, match=message):
        nights.run(TURNED[:101], accept=[100], **PLAIN)
    nights.run(TURNED[:101], accept=[7, 101], **PLAIN)
    nights.session.execute("create view another as from customers")
    assert len(nights.run(TURNED[:20], table="another", **PLAIN)) == 3 * 20


def test_a_format_1_fit_outlasts_a_build_of_another_owner():
    nights = Nights()
    nights.session.read_parquet(str(FORMAT_1 / "int_seg__fits.parquet")).create("fits")
    table, settings = PEOPLE.reset_index(), OLD_CLUSTERINGS["frozen"]
    nights.run(table, "frozen", refit=True, inputs={"owner": "dev"}, **settings)
    labels = nights.run(table, "frozen", **settings).query("algorithm == 'dbscan'")
    assert labels.set_index("customer_id").cluster_id.to_dict() == PEOPLE.frozen_dbscan.to_dict()
    assert (statuses(nights, "dev"), statuses(nights)) == ({"fitted"}, {"frozen"})


def test_a_format_1_store_upgrades_and_outlasts_bad_nights(warehouse):
    path = str(FORMAT_1 / "made_up_people.csv")
    clusterings = {name: each | {"path": path} for name, each in OLD_CLUSTERINGS.items()}

    def check_labels(schema="main"):
        labels = warehouse.frame(
            "select customer_id, clustering || '_' || algorithm as result, cluster_id"
            f" from {schema}.seg_cluster_labels"
        ).pivot(index="customer_id", columns="result", values="cluster_id")
        assert labels.to_dict() == PEOPLE.filter(like="_").to_dict()

    warehouse.rows(
        "create schema main_seg_internal;"
        f" create table {STORE} as from '{FORMAT_1 / 'int_seg__fits.parquet'}'"
    )
    warehouse.build(*LABELS_ONLY, "--empty", "--full-refresh", seg_clusterings=clusterings)
    warehouse.build("--select", "+seg_cluster_evaluation", seg_clusterings=clusterings)
    check_labels()
    frozen = "select distinct clustering, is_frozen from seg_cluster_evaluation order by 1"
    assert warehouse.rows(frozen) == [("frozen", True), ("nightly", False)]
    assert warehouse.rows(f"select format_version, count(*) from {STORE} group by 1") == [(2, 6)]

    # Another schema has no store, and reads the deferred one.
    state = shutil.copytree(warehouse.folder / "target", warehouse.folder / "state")
    profile = {"type": "duckdb", "path": str(warehouse.database), "schema": "dev"}
    profiles = {"segmentation": {"target": "dev", "outputs": {"dev": profile}}}
    (state / "profiles.yml").write_text(json.dumps(profiles))
    deferring = ("--defer", "--state", str(state), "--profiles-dir", str(state))
    selection = ("--select", "int_seg__clustering_inputs+,+seg_cluster_labels")
    warehouse.build(*selection, *deferring, seg_clusterings=clusterings)
    check_labels("dev")


def test_names_or_full_refresh_false_keep_the_numbers(tmp_path):
    host = copy_example("salon", tmp_path)
    path = tmp_path / "blobs.csv"
    clusterings = {"blobs": PLAIN | {"path": str(path), "features": ["u", "v"]}}

    def build(table):
        table.to_csv(path, index=False)
        host.build(*LABELS_ONLY, "--full-refresh", seg_clusterings=clusterings)
        return numbers(host.frame("from seg_cluster_labels"))

    assert build(FIRST) == BY_FIRST_SIZES
    assert build(TURNED) == BY_TURNED_SIZES
    clusterings["blobs"]["names"] = {1: "Named"}
    assert build(blobs(a=70, b=60, c=50)) == BY_TURNED_SIZES
    del clusterings["blobs"]["names"]
    project = tmp_path / "dbt_project.yml"
    project.write_text(project.read_text().replace("models:", "models:\n  +full_refresh: false"))
    assert build(blobs(a=70, b=60, c=50)) == BY_TURNED_SIZES


def test_a_later_format_is_refused():
    with pytest.raises(InputError, match="format version 3"):
        store.read_rows(pa.table({"format_version": [3]}))


@pytest.mark.parametrize(
    ("labels", "earlier", "next_id", "expected"),
    [
        # Largest first, and of two as large the one with the smallest id.
        ([0, 1, 1, 2, 2, -1, -1, -1], [-1] * 8, 1, [3, 2, 1]),
        # The larger part of a split cluster keeps its number, and 6 is not given out again.
        ([0, 1, 1, 2, 2, 2, 2, 2], [5, 5, 5, 2, 2, 2, 2, 6], 7, [7, 5, 2]),
        # Taking the largest overlap first would keep three customers in their number, not four.
        ([0, 0, 0, 0, 0, 1, 1, 1], [1, 1, 1, 2, 2, 1, 1, -1], 3, [2, 1]),
    ],
)
def test_numbering(labels, earlier, next_id, expected):
    ids = pa.chunked_array([list("hgfedcba")])
    assert (
        number_clusters(np.array(labels), ids, np.array(earlier), next_id).cluster_ids.tolist()
        == expected
    )
