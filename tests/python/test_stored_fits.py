"""Cluster numbers and fitted models from one build to the next, on made-up blobs."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from dbt_segmentation.clustering import store
from dbt_segmentation.clustering.numbering import number_clusters
from dbt_segmentation.errors import InputError

LABELS_ONLY = ("--select", "+seg_cluster_labels")
CENTRES = {"a": (0, 0), "b": (10, 0), "c": (0, 10)}
ALGORITHMS = {"kmeans": {"k": 3}, "agglomerative": {"k": 3}, "dbscan": {"eps": 2}}
STORE = "main_seg_internal.int_seg__fits"


def blobs(**sizes):
    random = np.random.default_rng(0)
    rows = [
        (f"{name}{number}", *random.normal(CENTRES[name], 0.3))
        for name, size in sizes.items()
        for number in range(size)
    ]
    return pd.DataFrame(rows, columns=["customer_id", "u", "v"])


def clusterings(warehouse, table, **settings):
    table.to_csv(path := warehouse.folder / "blobs.csv", index=False)
    own = {
        "path": str(path),
        "features": ["u", "v"],
        "log": [],
        "scale": False,
        "algorithms": ALGORITHMS,
    }
    return {"blobs": own | settings}


def numbers(warehouse):
    """Each blob's cluster number, on which the algorithms must agree."""
    pairs = warehouse.rows("select distinct customer_id[1], cluster_id from seg_cluster_labels")
    assert len(pairs) == len(dict(pairs))
    return dict(pairs)


def test_a_life_of_nightly_builds(warehouse):
    def build(table, *flags, **settings):
        warehouse.build(
            *LABELS_ONLY, *flags, seg_clusterings=clusterings(warehouse, table, **settings)
        )

    warehouse.build(*LABELS_ONLY, seg_demo_customers=100)
    build(blobs(a=50, b=40, c=30))
    assert numbers(warehouse) == {"a": 1, "b": 2, "c": 3}
    assert warehouse.rows(f"select distinct clustering from {STORE}") == [("blobs",)]

    # A refit keeps the numbers although the order of sizes has turned.
    turned = blobs(a=50, b=60, c=70)
    build(turned)
    assert numbers(warehouse) == {"a": 1, "b": 2, "c": 3}

    # None of these may lose a fit.
    fits = warehouse.rows(f"select * exclude status from {STORE} order by algorithm")
    build(turned, "--empty", "--full-refresh")
    warehouse.build(
        *LABELS_ONLY,
        "--full-refresh",
        seg_clusterings={"other": clusterings(warehouse, turned[:1])["blobs"]},
    )
    changed = clusterings(warehouse, turned, refit=False, features=["u"])
    assert 'fitted with features ["u", "v"]' in warehouse.refusal(
        *LABELS_ONLY, seg_clusterings=changed
    )
    changed = clusterings(warehouse, turned.assign(v="far"), refit=False)
    assert '"v" was a number column' in warehouse.refusal(*LABELS_ONLY, seg_clusterings=changed)

    # Frozen: a0 has moved to blob c, and a newcomer lies far from all.
    moved = pd.concat(
        [turned[1:], pd.DataFrame({"customer_id": ["a0", "new"], "u": [0, 40], "v": [10, 0]})]
    )
    build(moved, "--full-refresh", refit=False)
    labels = "select cluster_id, is_fitted from seg_cluster_labels"
    labels += " where customer_id = '{}' order by algorithm"
    assert warehouse.rows(labels.format("a0")) == [(3, True)] * 3
    assert warehouse.rows(labels.format("new")) == [(2, False), (-1, False), (2, False)]
    assert (
        warehouse.rows(
            f"select * exclude status from {STORE} where clustering = 'blobs' order by algorithm"
        )
        == fits
    )

    build(turned, "--full-refresh")
    assert numbers(warehouse) == {"c": 1, "b": 2, "a": 3}


def test_format_version_1_opens(warehouse):
    """The rows are written out by hand. They stand for users' stores, so never edit them."""
    settings = {
        "features": ["u", "v"], "log": [], "scale": False, "pca": None, "exclude_outliers": True,
        "algorithms": {"kmeans": {"k": 2, "k_range": [2, 12]}},
    }  # fmt: skip
    feature = {"categories": None, "is_logged": False, "low_fence": None, "high_fence": None}
    model = {
        "settings": settings,
        "choices": {"row_count": 4, "log": [], "k": 2, "k_reason": "The elbow."},
        "preparation": {
            "features": [{"name": "u", **feature}, {"name": "v", **feature}],
            "medians": [0, 0], "means": [0, 0], "scales": [1, 1], "pca": None, "plot": None,
        },
        "dimensions": 2,
        "centroids": [
            {"cluster_id": 7, "coordinates": [0, 0]}, {"cluster_id": 4, "coordinates": [10, 0]}
        ],
        "next_cluster_id": 8,
        "reach": None,
    }  # fmt: skip
    findings = {
        "features": [{"feature": "u", "transform": "none"}, {"feature": "v", "transform": "none"}],
        "loadings": [], "merges": [], "centroids": model["centroids"],
        "selection": [{"k": 2, "inertia": 1.5, "silhouette": 0.9, "reason": "The elbow."}],
        "evaluation": {"parameters": {"k": 2}, "fitted_count": 4, "inertia": 1.5},
    }  # fmt: skip
    warehouse.rows(f"""
        create schema main_seg_internal;
        create table {STORE} as select
            'blobs' as clustering, 'kmeans' as algorithm, 1 as format_version, false as is_demo,
            'fitted' as status, null::varchar as problem,
            '{json.dumps(model)}' as model, '{json.dumps(findings)}' as findings,
            [0, 0, 10, 0]::double[] as anchors, [7, 4]::bigint[] as anchor_cluster_ids,
            [('0x' || md5('a0')[:15])::bigint] as member_keys, [7]::bigint[] as member_cluster_ids,
            [true] as member_is_fitted, [0, 0, 10, 0]::double[] as group_centres,
            [0, 0]::double[] as group_variances, [2, 2]::bigint[] as group_sizes,
            [7, 4]::bigint[] as group_cluster_ids
    """)
    frozen = clusterings(warehouse, blobs(a=5, b=5), refit=False, algorithms={"kmeans": {"k": 2}})
    warehouse.build(seg_clusterings=frozen)
    assert numbers(warehouse) == {"a": 7, "b": 4}
    assert warehouse.rows("select customer_id from seg_cluster_labels where is_fitted") == [("a0",)]
    assert warehouse.rows("select inertia, is_frozen from seg_cluster_evaluation") == [(1.5, True)]


def test_a_later_format_is_refused():
    with pytest.raises(InputError, match="format version 2"):
        store.split_rows(pa.table({"format_version": [2]}))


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
