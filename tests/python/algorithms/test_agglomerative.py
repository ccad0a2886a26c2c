import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from shapes import is_same_partition, make

from dbt_segmentation.kernels import ward
from dbt_segmentation.kernels.rows import distinct
from dbt_segmentation.methods import agglomerative
from dbt_segmentation.methods.base import nearest_anchor

LINKAGES = ["ward", "centroid", "median", "single", "average", "complete"]


def replay(merges, k):
    """Labels from applying SciPy's merges one by one until k clusters are left."""
    labels = np.arange(len(merges) + 1)
    for node, pair in enumerate(merges[: len(labels) - k, :2], start=len(labels)):
        labels[np.isin(labels, pair)] = node
    return labels


@pytest.mark.parametrize("shape", ["blobs", "duplicates", "discrete_column", "far_outlier"])
@pytest.mark.parametrize("dimensions", [2, 3, 5, 8])
def test_own_ward_builds_scipys_tree(shape, dimensions):
    points = make(shape, 2_000, dimensions)
    expected = hierarchy.linkage(points, "ward")
    rows = distinct(points)
    tree = ward.link(rows.points, rows.counts)
    np.testing.assert_allclose(tree.heights, expected[-len(tree.heights) :, 2], rtol=1e-7)
    partition = agglomerative.fit(points, "ward", 40, None)
    assert is_same_partition(partition.labels, hierarchy.fcluster(expected, 40, "maxclust"))


@pytest.mark.parametrize(
    "points",
    [
        make("lattice", 900, 2),
        make("lattice", 700, 3),
        make("blobs", 600, 1),
        np.arange(500.0)[:, None],
        np.indices((8, 8, 8)).reshape(3, -1).T.astype(float),
    ],
    ids=["rounded_2d", "rounded_3d", "line", "even_line", "cube"],
)
def test_under_ties_every_merge_is_a_cheapest_one(points):
    rows = distinct(points)
    tree = ward.link(rows.points, rows.counts)
    clusters = dict(enumerate(zip(rows.points, rows.counts, strict=True)))
    for node, ((left, right), height) in enumerate(
        zip(tree.children, tree.heights, strict=True), start=tree.leaf_count
    ):
        centres, sizes = (np.array(part) for part in zip(*clusters.values(), strict=True))
        heights = cdist(centres, centres) * np.sqrt(2 / (1 / sizes + 1 / sizes[:, None]))
        np.fill_diagonal(heights, np.inf)
        pair = [list(clusters).index(child) for child in (left, right)]
        assert heights[*pair] == pytest.approx(heights.min()) == height
        del clusters[left], clusters[right]
        clusters[node] = np.average(centres[pair], 0, sizes[pair]), sizes[pair].sum()


def test_steadily_growing_gaps_still_give_the_exact_tree():
    points = np.square(np.arange(5_000.0))[:, None]
    partition = agglomerative.fit(points, "ward", 5, None)
    expected = hierarchy.fcluster(hierarchy.linkage(points, "ward"), 5, "maxclust")
    assert is_same_partition(partition.labels, expected)


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("shape", ["blobs", "duplicates"])
def test_cuts_match_scipy(linkage, shape):
    points = make(shape, 300, 4)
    expected = hierarchy.linkage(points, linkage)
    for k in (1, 2, 7, 50):
        partition = agglomerative.fit(points, linkage, k, None)
        assert set(partition.labels.tolist()) == set(range(k))
        assert is_same_partition(partition.labels, replay(expected, k))
        labeller = nearest_anchor(partition)
        assert np.array_equal(labeller(points), partition.labels)
    for threshold in (0.9, 2.5, 1e3):
        partition = agglomerative.fit(points, linkage, None, threshold)
        assert is_same_partition(
            partition.labels, hierarchy.fcluster(expected, threshold, "distance")
        )


def test_the_largest_gap_and_the_top_merges_of_a_worked_example():
    points = np.array([[0.0], [1], [10], [12], [23]])
    partition = agglomerative.fit(points, "single", "gap", None)
    merges = partition.merges
    assert partition.parameters == {"linkage": "single", "k": 3, "cut_height": 5.5}
    assert [(m.merge_id, m.height, m.size) for m in merges] == [
        (1, 11, 5),
        (2, 9, 4),
        (3, 2, 2),
        (4, 1, 2),
    ]

    def children(m):
        return {(m.left_id, m.left_size, m.left_label), (m.right_id, m.right_size, m.right_label)}

    labels = partition.labels.tolist()
    assert children(merges[0]) == {(None, 1, labels[4]), (2, 4, None)}
    assert children(merges[1]) == {(4, 2, labels[0]), (3, 2, labels[2])}


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("repeats", [1, 2_000])
def test_k_is_lowered_to_the_distinct_rows(linkage, repeats):
    points = np.repeat([[0.1, 0.2], [0.3, 0.7]], [repeats, 1], axis=0)
    partition = agglomerative.fit(points, linkage, 5, None)
    merges = partition.merges
    assert partition.parameters["k"] == 2
    assert sorted(np.bincount(partition.labels)) == [1, repeats]
    assert [merge.size for merge in merges] == [repeats + 1]


def test_too_many_rows_are_fitted_on_a_prefix(monkeypatch):
    monkeypatch.setattr(agglomerative, "_MATRIX_ROWS", 200)
    points = make("blobs", 1_000, 3)
    partition = agglomerative.fit(points, "average", 4, None)
    merges = partition.merges
    expected = replay(hierarchy.linkage(points[:200], "average"), 4)
    assert is_same_partition(partition.labels, expected)
    assert (len(merges), merges[0].size) == (30, 200)


@pytest.mark.parametrize("linkage", ["ward", "single", "complete", "median"])
def test_many_rows_with_few_values_need_no_sample(linkage):
    points = np.repeat([[0.0], [1], [9]], [60_000, 60_000, 1], axis=0)
    partition = agglomerative.fit(points, linkage, 3, None)
    assert sorted(np.bincount(partition.labels)) == [1, 60_000, 60_000]


def test_ward_on_a_sample_gives_heights_on_the_scale_of_all_rows(monkeypatch):
    monkeypatch.setattr(agglomerative, "_PAIR_WORK", 4e6)
    points = make("blobs", 2_000, 12)
    partition = agglomerative.fit(points, "ward", None, 60.0)
    merges = partition.merges
    expected = hierarchy.linkage(points, "ward")
    assert len(partition.labels) < 500
    assert partition.parameters["k"] == hierarchy.fcluster(expected, 60, "distance").max() == 5
    assert merges[0].height == pytest.approx(expected[-1, 2], rel=0.1)
