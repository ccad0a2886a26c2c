"""What a fit shows about the features, as plain data for the public tables."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import stats

from dbt_segmentation.arrays import NOISE, Floats, Integers, Mask, Points
from dbt_segmentation.clustering.customers import Customers, is_text
from dbt_segmentation.clustering.preparation import (
    Feature,
    Preparation,
    Prepared,
    signed_log,
    to_unit_range,
)
from dbt_segmentation.methods.sweep import Choice, Sweep

# A feature splits the clusters by itself if knowing it removes this share of wrong guesses.
_SPLIT_STRENGTH = 2 / 3
_SPLIT_SAMPLE = 50_000


def describe_features(customers: Customers, prepared: Prepared) -> list[dict[str, Any]]:
    used = {feature.name: feature for feature in prepared.preparation.features}
    return [
        {"feature": name} | _describe(used.get(name), values, prepared)
        for name, values in customers.features.items()
    ]


def describe_components(preparation: Preparation) -> list[dict[str, Any]]:
    if not (pca := preparation.pca):
        return []
    return [
        {
            "component": place + 1,
            "feature": name,
            "loading": loading,
            "explained_variance": pca.variances[place],
            "explained_variance_ratio": pca.variance_ratios[place],
        }
        for place, component in enumerate(pca.components)
        for name, loading in zip(preparation.column_names, component, strict=True)
    ]


def describe_centroids(
    preparation: Preparation, cluster_ids: Integers, centroids: Points
) -> list[dict[str, Any]]:
    positions = preparation.plot_positions(centroids).tolist()
    return [
        {"cluster_id": int(cluster_id), "coordinates": centroid.tolist()}
        | dict(zip("xyz", position, strict=False))
        for cluster_id, centroid, position in zip(cluster_ids, centroids, positions, strict=True)
    ]


def describe_sweep(sweep: Sweep) -> list[dict[str, Any]]:
    choice = sweep.choice
    if fixed := sweep.search.fixed:
        choice = Choice(sweep.candidate(fixed).k, f"The settings ask for {fixed}.")
    elif choice is sweep.kept:
        choice = Choice(choice.k, f"Kept from an earlier build. {choice.reason}")
    return [
        {
            "k": candidate.k,
            "inertia": candidate.inertia,
            "silhouette": candidate.silhouette,
            "is_estimated": bool(candidate.is_estimated),
            "reason": choice.reason if candidate.k == choice.k else None,
        }
        for candidate in sweep.candidates
    ]


def find_split(customers: Customers, is_fitted: Mask, cluster_ids: Integers) -> str | None:
    """The discrete feature, or else the text features together, that tell the clusters apart.

    Its strength is Goodman and Kruskal's lambda. Discrete means that values repeat, ten times on
    average, and that one of the clusters holds a single value.
    """
    rows = np.flatnonzero(is_fitted & (cluster_ids != NOISE))[:_SPLIT_SAMPLE]
    _, clusters, sizes = np.unique(cluster_ids[rows], return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return None
    columns = {name: values.take(rows) for name, values in customers.features.items()}
    if len(texts := {name: values for name, values in columns.items() if is_text(values)}) > 1:
        parts = (values.cast(pa.string()) for values in texts.values())
        columns[" and ".join(texts)] = pc.binary_join_element_wise(*parts, "\0")
    for name, taken in columns.items():
        if taken.null_count:
            continue
        codes = taken.combine_chunks().dictionary_encode().indices.to_numpy().astype(np.int64)
        if 10 * (codes.max() + 1) > len(rows):
            continue
        pairs, counts = np.unique(codes * len(sizes) + clusters, return_counts=True)
        pair_codes, pair_clusters = np.divmod(pairs, len(sizes))
        best_guesses = np.zeros(codes.max() + 1)
        np.maximum.at(best_guesses, pair_codes, counts)
        strength = (best_guesses.sum() - sizes.max()) / (len(rows) - sizes.max())
        if strength >= _SPLIT_STRENGTH and (np.bincount(pair_clusters) == 1).any():
            return name
    return None


def _describe(
    feature: Feature | None, values: pa.ChunkedArray, prepared: Prepared
) -> dict[str, Any]:
    if feature is None:
        reason = "it is empty" if values.null_count == len(values) else "it is constant"
        return {"transform": "left out", "note": f"Left out of the fit: {reason}."}
    if is_text(values):
        pooled = "Values that under 1% of customers hold are pooled." if feature.is_pooled else None
        return {"transform": "one-hot", "note": pooled}
    if feature.is_presence:
        return {"transform": "presence"}
    before = values.to_numpy()[prepared.is_complete]
    after = signed_log(before) if feature.is_logged else before
    low, high = feature.low_fence, feature.high_fence
    is_outlier = (after < low) | (after > high) if low is not None and high is not None else False
    return {
        "transform": "log" if feature.is_logged else "none",
        "outlier_count": int(np.sum(is_outlier)),
        **_skew_columns(before, ""),
        **_skew_columns(after, "_after"),
    }


def _skew_columns(numbers: Floats, suffix: str) -> dict[str, float]:
    if not np.ptp(numbers):
        return {}
    numbers = to_unit_range(numbers)
    found = {"skewness": stats.skew(numbers)}
    if len(numbers) >= 8:
        # SciPy's test takes a skewness of exactly 0 for a larger one.
        test = stats.skewtest(numbers) if found["skewness"] else (0, 1)
        found["skew_statistic"], found["skew_p_value"] = test
    return {name + suffix: float(value) for name, value in found.items()}
