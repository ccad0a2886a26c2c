"""Take people out of stored fits: their hash, and every stored point that can be tied to them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from dbt_segmentation.arrays import NOISE, Integers, Points
from dbt_segmentation.clustering import findings
from dbt_segmentation.clustering.store import Fit, Members, Row
from dbt_segmentation.kernels.rows import fingerprints
from dbt_segmentation.kernels.silhouette import Groups

# Where order alone leaves more of the stored points open than this, none is tied to the person.
_MOST_SUSPECTS = 8


def erase(rows: Sequence[Row], keys: Integers) -> list[Row]:
    """The rows without the customers who have these keys."""
    fits = [row.fit for row in rows if row.fit and np.isin(keys, row.fit.members.keys).any()]
    cleaned = {}
    for fit in fits:
        # Methods that were fitted together hold the same points.
        siblings = [other for other in fits if other.preparation == fit.preparation]
        cleaned[id(fit)] = _without(fit, keys, _own_points(fit.members, siblings, keys))
    return [replace(row, fit=cleaned.get(id(row.fit), row.fit)) for row in rows]


def _own_points(members: Members, siblings: Sequence[Fit], keys: Integers) -> Integers:
    """Fingerprints of these people's points, but for those that others are known to share."""
    is_erased = np.isin(members.keys, keys)
    if len(members.prints):
        return np.setdiff1d(members.prints[is_erased], members.prints[~is_erased])

    fewest: dict[int, Points] = {}
    for fit in siblings:
        for key, suspects in _suspects(fit, keys):
            if 0 < len(suspects) <= len(fewest.get(key, range(_MOST_SUSPECTS))):
                fewest[key] = suspects
    own = [each for suspects in fewest.values() for each in fingerprints(suspects)]
    groups = siblings[0].groups
    shared = fingerprints(groups.centres[(groups.sizes > 1) & (groups.variances == 0)])
    return np.setdiff1d(np.array(own, dtype=np.int64), shared)


def _suspects(fit: Fit, keys: Integers) -> Iterator[tuple[int, Points]]:
    """The points that could be each person's, in a fit that was first stored in format 1.

    It has no fingerprints, but lists points in its members' order, less repeats and DBSCAN's
    border. Lining up the two lists of cluster numbers gives each point's first and last place.
    """
    is_listed = fit.members.is_fitted & (fit.members.cluster_ids != NOISE)
    member_keys, cluster_ids = fit.members.keys[is_listed], fit.members.cluster_ids[is_listed]
    lists = [] if fit.method.has_centres else [(fit.form.anchors, fit.form.anchor_labels)]
    lists += [(fit.groups.centres, fit.groups.labels)] if fit.groups.is_exact else []
    for points, labels in lists:
        first = _first_places(labels, cluster_ids)
        last = len(cluster_ids) - 1 - _first_places(labels[::-1], cluster_ids[::-1])[::-1]
        for place in np.flatnonzero(np.isin(member_keys, keys)):
            is_suspect = (first <= place) & (place <= last) & (labels == cluster_ids[place])
            yield int(member_keys[place]), points[is_suspect]


def _first_places(part: Integers, whole: Integers) -> Integers:
    """The earliest place in a sequence of each item of its subsequence."""
    rest = enumerate(whole.tolist())
    places = [next((at for at, each in rest if each == item), len(whole)) for item in part.tolist()]
    return np.array(places, dtype=np.int64)


def _without(fit: Fit, keys: Integers, prints: Integers) -> Fit:
    members, groups = fit.members, fit.groups
    stays = ~np.isin(members.keys, keys)
    members = Members(
        members.keys[stays],
        members.cluster_ids[stays],
        members.is_fitted[stays],
        members.prints[stays[: len(members.prints)]],
    )
    stays = ~np.isin(fingerprints(groups.centres), prints)
    groups = Groups(*(column[stays] for column in vars(groups).values()))
    form = fit.method.forget(fit.form, lambda points: np.isin(fingerprints(points), prints))

    cluster_ids = np.array(list(fit.centroids), dtype=np.int64)
    centroids = np.reshape(list(fit.centroids.values()), (-1, form.anchors.shape[1]))
    centroids = form.anchors if fit.method.has_centres else centroids
    # The centre of a cluster of one is that person's point.
    is_personal = np.isin(fingerprints(centroids), prints) | (
        np.isin(cluster_ids, fit.members.cluster_ids[fit.members.is_fitted])
        & ~np.isin(cluster_ids, members.cluster_ids[members.is_fitted])
    )
    centroids = centroids.copy()
    centroids[is_personal] = _blurred(centroids[is_personal], centroids)
    described = findings.describe_centroids(fit.preparation, cluster_ids, centroids)
    return replace(
        fit,
        members=members,
        groups=groups,
        form=replace(form, anchors=centroids) if fit.method.has_centres else form,
        centroids=dict(zip(cluster_ids.tolist(), centroids.tolist(), strict=True)),
        findings=fit.findings | {"centroids": described},
    )


def _blurred(points: Points, centroids: Points) -> Points:
    """Each point rounded to a small share of the way to the next centre."""
    distances = cdist(points, centroids)
    gaps = np.where(distances > 0, distances, np.inf).min(axis=1, initial=np.inf)
    steps = 2 ** np.floor(np.log2(np.where(np.isfinite(gaps), gaps / 16, 1)))[:, None]
    return np.asarray((np.floor(points / steps) + 0.5) * steps)
