"""Fit one clustering under each of its algorithms, in step with its last fit."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from dbt_segmentation.algorithms import agglomerative, dbscan, kmeans
from dbt_segmentation.algorithms.dendrogram import Merge
from dbt_segmentation.algorithms.measures import measure
from dbt_segmentation.algorithms.partition import Labeller, Partition
from dbt_segmentation.algorithms.selection import Choice, choose_k
from dbt_segmentation.algorithms.silhouette import summarise
from dbt_segmentation.algorithms.stability import Algorithm, stability
from dbt_segmentation.arrays import NOISE, Integers, Mask, Points
from dbt_segmentation.clustering import findings
from dbt_segmentation.clustering.customers import Customers, is_text
from dbt_segmentation.clustering.numbering import Numbering, number_clusters
from dbt_segmentation.clustering.preparation import Prepared, prepare
from dbt_segmentation.clustering.store import Choices, Fit, Members
from dbt_segmentation.errors import InputError

MOST_CLUSTERS = 5_000


@dataclass(frozen=True)
class Job:
    """A clustering to fit. `customers` are in key order, and are a sample if under `row_count`."""

    name: str
    settings: dict[str, Any]
    customers: Customers
    row_count: int
    earlier: Mapping[str, Fit]
    report: Callable[[str], None]


@dataclass(frozen=True)
class _Groundwork:
    """What a clustering's algorithms share."""

    prepared: Prepared
    points: Points
    fitted_points: Points
    candidates: list[kmeans.Candidate]
    choices: Choices
    findings: dict[str, Any]


def fitting_settings(clustering: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that shape a fit. The source and the described columns may change freely."""
    keys = ("features", "log", "scale", "pca", "exclude_outliers", "algorithms")
    return {key: clustering[key] for key in keys}


def fit_clustering(job: Job, default_k_range: list[int]) -> dict[str, Fit]:
    """Raises TooFewRowsError if there is nothing to cluster."""
    groundwork = _lay_groundwork(job, default_k_range)
    return {algorithm: _fit(job, groundwork, algorithm) for algorithm in job.settings["algorithms"]}


def _lay_groundwork(job: Job, default_k_range: list[int]) -> _Groundwork:
    kept = _kept_choices(job)
    settings = dict(job.settings)
    if kept and settings["log"] == "auto":
        settings["log"] = [name for name in kept.log if not is_text(job.customers.features[name])]
    prepared = prepare(job.customers, settings, f"seg_clusterings.{job.name}")
    points = prepared.preparation.coordinates(job.customers)
    fitted_points = points if prepared.is_fitted.all() else points[prepared.is_fitted]

    algorithms = job.settings["algorithms"]
    wanted_k = algorithms.get("kmeans", {}).get("k")
    candidates, choice, selection = [], None, []
    if wanted_k or algorithms.get("agglomerative", {}).get("k") == "auto":
        low, high = algorithms.get("kmeans", {}).get("k_range", default_k_range)
        job.report(f"{job.name}: trying k up to {high} on {len(fitted_points):,} rows")
        fixed = [wanted_k] if isinstance(wanted_k, int) else []
        candidates = kmeans.sweep(fitted_points, sorted({*range(1, high + 1), *fixed}))
        choice = choose_k(candidates, low, high)
        if kept and kept.k and kept.k_reason and kept.k <= candidates[-1].k:
            choice = Choice(kept.k, kept.k_reason)
        selection = _selection(candidates, choice, wanted_k, is_kept=kept is not None)

    choices = Choices(
        row_count=kept.row_count if kept else job.row_count,
        log=kept.log if kept else [f.name for f in prepared.preparation.features if f.is_logged],
        k=choice.k if choice else None,
        k_reason=choice.reason if choice else None,
    )
    shared = {
        "features": findings.describe_features(job.customers, prepared),
        "loadings": findings.describe_components(prepared.preparation),
        "selection": selection,
    }
    return _Groundwork(prepared, points, fitted_points, candidates, choices, shared)


def _kept_choices(job: Job) -> Choices | None:
    """The last fit's automatic choices, until the settings change or the rows halve or double."""
    for fit in job.earlier.values():
        growth = job.row_count / fit.choices.row_count
        if fit.settings == job.settings and 0.5 < growth < 2:
            return fit.choices
    return None


def _candidate(candidates: list[kmeans.Candidate], k: int) -> kmeans.Candidate:
    """The sweep stops at the number of distinct rows, and so does k."""
    return next((each for each in candidates if each.k == k), candidates[-1])


def _selection(
    candidates: list[kmeans.Candidate], choice: Choice, wanted_k: int | str | None, is_kept: bool
) -> list[dict[str, Any]]:
    if isinstance(wanted_k, int):
        choice = Choice(_candidate(candidates, wanted_k).k, f"The settings ask for {wanted_k}.")
    elif is_kept:
        choice = Choice(choice.k, f"Kept from an earlier build. {choice.reason}")
    return [
        {
            "k": candidate.k,
            "inertia": candidate.inertia,
            "silhouette": candidate.silhouette,
            "is_estimated": bool(candidate.is_estimated),
            "reason": choice.reason if candidate.k == choice.k else None,
        }
        for candidate in candidates
    ]


def _fit(job: Job, groundwork: _Groundwork, algorithm: Algorithm) -> Fit:
    job.report(f"{job.name}: fitting {algorithm}")
    partition, merges = _partition(job, groundwork, algorithm)
    if (count := partition.labels.max() + 1) > MOST_CLUSTERS:
        raise InputError(
            f"seg_clusterings.{job.name}.algorithms.{algorithm} gives {count:,} clusters, and the "
            f"limit is {MOST_CLUSTERS:,}. Raise distance_threshold, eps or min_samples."
        )
    labels, is_fitted = _label_everyone(groundwork, partition)

    earlier = job.earlier.get(algorithm)
    keys = job.customers.keys
    earlier_ids = earlier.members.find(keys)[1] if earlier else np.full(len(keys), NOISE)
    next_id = earlier.next_cluster_id if earlier else 1
    numbering = number_clusters(labels, job.customers.ids, earlier_ids, next_id)
    members = Members(keys, numbering.apply(labels), is_fitted)

    sample = groundwork.fitted_points[: len(partition.labels)]
    measures = measure(sample, partition.labels)
    centroids = measures.centroids
    if algorithm == "kmeans":
        centroids = partition.anchors[np.argsort(partition.anchor_labels)]
    groups = summarise(sample, numbering.apply(partition.labels))
    wanted_k = job.settings["algorithms"][algorithm].get("k")
    evaluation = {
        "parameters": partition.parameters,
        "fitted_count": len(sample),
        "is_sampled": len(sample) < len(groundwork.fitted_points) or len(keys) < job.row_count,
        "is_silhouette_exact": bool(groups.is_exact),
        "is_k_lowered": isinstance(wanted_k, int) and bool(count < wanted_k),
        "inertia": measures.inertia,
        "davies_bouldin": measures.davies_bouldin,
        "calinski_harabasz": measures.calinski_harabasz,
        "stability": stability(groundwork.fitted_points, algorithm, partition),
        "split_feature": findings.find_split(job.customers, is_fitted, members.cluster_ids),
    }
    preparation = groundwork.prepared.preparation
    return Fit(
        settings=job.settings,
        choices=groundwork.choices,
        preparation=preparation,
        centroids=dict(zip(numbering.cluster_ids.tolist(), centroids.tolist(), strict=True)),
        next_cluster_id=numbering.next_id,
        reach=partition.reach,
        anchors=partition.anchors,
        anchor_cluster_ids=numbering.apply(partition.anchor_labels),
        members=members,
        groups=groups,
        findings={
            **groundwork.findings,
            "evaluation": evaluation,
            "centroids": findings.describe_centroids(preparation, numbering.cluster_ids, centroids),
            "merges": [_numbered(each, numbering) for each in merges],
        },
    )


def _partition(
    job: Job, groundwork: _Groundwork, algorithm: Algorithm
) -> tuple[Partition, list[Merge]]:
    points = groundwork.fitted_points
    settings = job.settings["algorithms"][algorithm]
    if algorithm == "dbscan":
        eps, min_samples = (settings[key] for key in ("eps", "min_samples"))
        given = (None if eps == "auto" else eps, None if min_samples == "auto" else min_samples)
        return dbscan.fit(points, *given), []
    k = groundwork.choices.k if settings["k"] == "auto" else settings["k"]
    if algorithm == "agglomerative":
        return agglomerative.fit(points, settings["linkage"], k, settings["distance_threshold"])
    earlier = job.earlier.get(algorithm)
    preparation = groundwork.prepared.preparation
    start = earlier.preparation.carry(earlier.anchors, preparation) if earlier else None
    return kmeans.fit(points, _candidate(groundwork.candidates, k or 1), start), []


def _label_everyone(groundwork: _Groundwork, partition: Partition) -> tuple[Integers, Mask]:
    """Every row's label, and whether it was fitted. A fit may cover only the first usable rows."""
    is_fitted = groundwork.prepared.is_fitted.copy()
    is_fitted[np.flatnonzero(is_fitted)[len(partition.labels) :]] = False
    labels = np.empty(len(is_fitted), dtype=np.int64)
    labels[is_fitted] = partition.labels
    if not is_fitted.all():
        labeller = Labeller(partition.anchors, partition.anchor_labels, partition.reach)
        labels[~is_fitted] = labeller.label(groundwork.points[~is_fitted])
    return labels, is_fitted


def _numbered(merge: Merge, numbering: Numbering) -> dict[str, Any]:
    plain = asdict(merge)
    for side in ("left", "right"):
        label = plain.pop(f"{side}_label")
        plain[f"{side}_cluster_id"] = None if label is None else int(numbering.cluster_ids[label])
    return plain
