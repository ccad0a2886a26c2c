import numpy as np
import pytest
from scipy.spatial.distance import cdist
from shapes import SHAPES, make

from dbt_segmentation.kernels import rows
from dbt_segmentation.methods.base import Form, nearest_anchor


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("dimensions", "anchor_count"), [(1, 300), (3, 5), (3, 300), (25, 300)])
def test_labels_are_the_first_nearest_anchor_within_reach(shape, dimensions, anchor_count):
    points = make(shape, 600, dimensions)
    anchors, labels = points[-anchor_count:], 7 + 3 * np.arange(anchor_count)
    squared = cdist(points, anchors, "sqeuclidean")
    for reach in (np.inf, 0.5, 6.5):
        expected = np.where(squared.min(axis=1) <= reach**2, labels[squared.argmin(axis=1)], -1)
        assert nearest_anchor(Form(anchors, labels, reach))(points).tolist() == expected.tolist()


def test_anchors_too_close_for_single_precision_are_told_apart():
    base = make("blobs", 100, 25)
    anchors = np.vstack([base, base + 1e-9])
    assert nearest_anchor(Form(anchors, np.arange(200), np.inf))(anchors).tolist() == list(
        range(200)
    )


def test_no_anchors_label_everything_noise():
    form = Form(np.empty((0, 2)), np.empty(0, dtype=np.int64), 1.0)
    assert nearest_anchor(form)(np.zeros((3, 2))).tolist() == [-1, -1, -1]


@pytest.mark.parametrize("do_hashes_collide", [False, True])
def test_distinct_rows_match_numpy(monkeypatch, do_hashes_collide):
    if do_hashes_collide:
        monkeypatch.setattr(
            rows, "fingerprints", lambda points: np.zeros(len(points), dtype=np.uint64)
        )
    points = make("lattice", 2_000, 2)
    _, first, counts = np.unique(points, axis=0, return_index=True, return_counts=True)
    found = rows.distinct(points)
    assert np.array_equal(found.points, points[np.sort(first)])
    assert np.array_equal(found.counts, counts[np.argsort(first)])
    assert np.array_equal(found.points[found.inverse], points)
