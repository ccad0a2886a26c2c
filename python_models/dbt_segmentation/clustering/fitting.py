"""Fit one clustering under each of its methods, in step with its last fit."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from dbt_segmentation.arrays import NOISE, Integers, Mask, Points
from dbt_segmentation.clustering import evaluation, findings
from dbt_segmentation.clustering.customers import Customers, is_text
from dbt_segmentation.clustering.numbering import Numbering, number_clusters
from dbt_segmentation.clustering.preparation import Prepared, needs_log, prepare
from dbt_segmentation.clustering.recipe import Recipe
from dbt_segmentation.clustering.store import Choices, Fit, Members
from dbt_segmentation.errors import InputError
from dbt_segmentation.kernels.cells import exact_cells
from dbt_segmentation.kernels.dendrogram import Merge
from dbt_segmentation.kernels.rows import fingerprints
from dbt_segmentation.kernels.silhouette import EXACT_ROWS, summarise
from dbt_segmentation.methods.base import Form, Method, Partition, Predictor, Task
from dbt_segmentation.methods.sweep import Choice, Search, Sweep

MOST_CLUSTERS = 5_000


@dataclass(frozen=True)
class Job:
    """A clustering to fit. `customers` are in key order, and are a sample if under `row_count`."""

    name: str
    recipe: Recipe
    customers: Customers
    row_count: int
    earlier: Mapping[str, Fit]
    report: Callable[[str], None]
    keeps_choices: bool = True


@dataclass(frozen=True)
class _Groundwork:
    """What a clustering's methods share."""

    prepared: Prepared
    points: Points
    task: Task
    choices: Choices
    findings: dict[str, Any]


def fit_clustering(job: Job) -> dict[str, Fit]:
    """Raises TooFewRowsError if there is nothing to cluster."""
    # More threads would compete with the warehouse's own, and change the last digits.
    with (
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        groundwork = _lay_groundwork(job)
        fits = {algorithm: _fit(job, groundwork, algorithm) for algorithm in job.recipe.algorithms}
    sweep = groundwork.task.sweep
    if not sweep.has_run:
        return fits
    choices = replace(groundwork.choices, k=sweep.choice.k, k_reason=sweep.choice.reason)
    selection = {"selection": findings.describe_sweep(sweep)}
    return {
        algorithm: replace(fit, choices=choices, findings=fit.findings | selection)
        for algorithm, fit in fits.items()
    }


def _lay_groundwork(job: Job) -> _Groundwork:
    kept, recipe = _kept_choices(job), job.recipe
    if kept and recipe.log == "auto":
        numbers = [name for name in kept.log if not is_text(job.customers.features[name])]
        recipe = recipe.model_copy(update={"log": numbers})
    prepared = prepare(job.customers, recipe, f"seg_clusterings.{job.name}")
    points = prepared.preparation.coordinates(job.customers)
    fitted = points if prepared.is_fitted.all() else points[prepared.is_fitted]

    searches = (method.search() for method in recipe.algorithms.values())
    kept_k = Choice(kept.k, kept.k_reason) if kept and kept.k and kept.k_reason else None
    sweep = Sweep(fitted, next(filter(None, searches), Search()), kept_k)
    logged = [feature.name for feature in prepared.preparation.features if feature.is_logged]
    shared = {
        "features": findings.describe_features(job.customers, prepared),
        "loadings": findings.describe_components(prepared.preparation),
    }
    choices = kept or Choices(job.row_count, logged)
    return _Groundwork(prepared, points, Task(fitted, len(fitted), sweep), choices, shared)


def _kept_choices(job: Job) -> Choices | None:
    """The last fit's automatic choices, until the settings change or the rows halve or double."""
    for fit in job.earlier.values() if job.keeps_choices else ():
        growth = job.row_count / fit.choices.row_count
        if fit.recipe.plain() == job.recipe.plain() and 0.5 < growth < 2:
            return fit.choices
    return None


def _fit(job: Job, groundwork: _Groundwork, algorithm: str) -> Fit:
    task, preparation = groundwork.task, groundwork.prepared.preparation
    job.report(f"{job.name}: fitting {algorithm} on {len(task.points):,} rows")
    method: Method = job.recipe.algorithms[algorithm]
    earlier = job.earlier.get(algorithm)
    task = replace(task, metric=method.metric(job.recipe.distance))
    if earlier and earlier.recipe.plain() == job.recipe.plain() and _kept_choices(job):
        task = replace(task, kept_k=len(earlier.centroids))
    if earlier and method.has_centres:
        task = replace(task, previous=earlier.preparation.carry(earlier.form.anchors, preparation))
    partition = method.fit(task)
    if (count := partition.labels.max() + 1) > MOST_CLUSTERS:
        raise InputError(
            f"seg_clusterings.{job.name}.algorithms.{algorithm} gives {count:,} clusters, and the "
            f"limit is {MOST_CLUSTERS:,}. Set its options for fewer, larger ones."
        )
    labels, is_fitted = _label_everyone(
        groundwork, partition, method.predictor(partition, task.metric)
    )

    keys = job.customers.keys
    earlier_ids = earlier.members.find(keys)[1] if earlier else np.full(len(keys), NOISE)
    next_id = earlier.next_cluster_id if earlier else 1
    numbering = number_clusters(labels, job.customers.ids, earlier_ids, next_id)
    members = Members(keys, numbering.apply(labels), is_fitted, fingerprints(groundwork.points))

    sample = task.points[: len(partition.labels)]
    means = evaluation.cluster_means(sample, partition.labels)
    centroids = partition.anchors if method.has_centres else means
    groups = summarise(sample, numbering.apply(partition.labels), task.metric)
    is_straight = task.metric == "euclidean"
    wanted_k = getattr(method, "k", None)
    evaluated = {
        "parameters": partition.parameters,
        "fitted_count": len(sample),
        "is_sampled": len(sample) < len(task.points) or len(keys) < job.row_count,
        "is_silhouette_exact": groups.is_exact
        and (is_straight or bool(exact_cells(sample, EXACT_ROWS))),
        "is_k_lowered": isinstance(wanted_k, int) and bool(exact_cells(sample, wanted_k - 1)),
        "has_medoids": method.has_medoids,
        "left_out_share": float(1 - groundwork.prepared.is_fitted.mean()),
        "stale_choices": " ".join(_stale_choices(job, groundwork, task, wanted_k, partition))
        or None,
        **(
            evaluation.measure(sample, partition.labels)
            if is_straight
            else evaluation.measure_by(task.metric, sample, partition.labels, centroids)
        ),
        "stability": evaluation.stability(task, method, partition),
        "split_feature": findings.find_split(job.customers, is_fitted, members.cluster_ids),
    }
    anchor_ids = numbering.apply(partition.anchor_labels)
    return Fit(
        algorithm=algorithm,
        recipe=job.recipe,
        choices=groundwork.choices,
        preparation=preparation,
        centroids=dict(zip(numbering.cluster_ids.tolist(), centroids.tolist(), strict=True)),
        next_cluster_id=numbering.next_id,
        form=Form(partition.anchors, anchor_ids, partition.reach, partition.details),
        members=members,
        groups=groups,
        findings={
            **groundwork.findings,
            "evaluation": evaluated,
            "centroids": findings.describe_centroids(preparation, numbering.cluster_ids, centroids),
            "merges": [_numbered(each, numbering) for each in partition.merges],
        },
    )


def _stale_choices(
    job: Job, groundwork: _Groundwork, task: Task, wanted_k: object, partition: Partition
) -> Iterator[str]:
    """A sentence for each kept automatic choice that a fresh build would make differently."""
    if wanted_k == "auto":
        kept = task.kept_k if partition.fresh_k else task.sweep.choice.k
        fresh = partition.fresh_k or task.sweep.fresh_choice.k
        if kept and kept != fresh:
            yield f"k = {kept} is kept from an earlier build; a fresh one would choose {fresh}."
    if job.recipe.log != "auto" or not _kept_choices(job):
        return
    for feature in groundwork.prepared.preparation.features:
        if feature.categories is None and not feature.is_presence:
            numbers = job.customers.features[feature.name].to_numpy()
            if needs_log(numbers[groundwork.prepared.is_complete]) != feature.is_logged:
                verb = "would not" if feature.is_logged else "would"
                yield f"A fresh build {verb} take the log of {feature.name}."


def _label_everyone(
    groundwork: _Groundwork, partition: Partition, predict: Predictor
) -> tuple[Integers, Mask]:
    """Every row's label, and whether it was fitted. A fit may cover only the first usable rows."""
    is_fitted = groundwork.prepared.is_fitted.copy()
    is_fitted[np.flatnonzero(is_fitted)[len(partition.labels) :]] = False
    labels = np.empty(len(is_fitted), dtype=np.int64)
    labels[is_fitted] = partition.labels
    if not is_fitted.all():
        labels[~is_fitted] = predict(groundwork.points[~is_fitted])
    return labels, is_fitted


def _numbered(merge: Merge, numbering: Numbering) -> dict[str, Any]:
    plain = asdict(merge)
    for side in ("left", "right"):
        label = plain.pop(f"{side}_label")
        plain[f"{side}_cluster_id"] = None if label is None else int(numbering.cluster_ids[label])
    return plain
