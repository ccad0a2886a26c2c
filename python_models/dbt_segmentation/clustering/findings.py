"""What a fit shows about the features, as plain data for the public tables."""

import math
from typing import Any

import numpy as np
import pyarrow as pa

from dbt_segmentation.arrays import NOISE, Floats, Integers, Mask, Points
from dbt_segmentation.clustering.customers import Customers, is_text
from dbt_segmentation.clustering.preparation import (
    Feature,
    Preparation,
    Prepared,
    signed_log,
    skewness,
)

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


def find_split(customers: Customers, is_fitted: Mask, cluster_ids: Integers) -> str | None:
    """The discrete feature that alone tells the clusters apart, if there is one.

    Its strength is Goodman and Kruskal's lambda. Discrete means that values repeat, ten times on
    average, and that one of the clusters holds a single value.
    """
    rows = np.flatnonzero(is_fitted & (cluster_ids != NOISE))[:_SPLIT_SAMPLE]
    _, clusters, sizes = np.unique(cluster_ids[rows], return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return None
    for name, values in customers.features.items():
        if (taken := values.take(rows)).null_count:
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
        return {"transform": "one-hot"}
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


def _skew_columns(numbers: Floats, suffix: str) -> dict[str, float | None]:
    skew = skewness(numbers)
    statistic = None if skew is None else skew_statistic(skew, len(numbers))
    p_value = None if statistic is None else math.erfc(abs(statistic) / math.sqrt(2))
    return {
        f"skewness{suffix}": skew,
        f"skew_statistic{suffix}": statistic,
        f"skew_p_value{suffix}": p_value,
    }


def skew_statistic(skew: float, n: int) -> float | None:
    """D'Agostino's z-score for a skewness, which needs eight rows.

    SciPy has this test, but importing scipy.stats would add half a second to every build.
    """
    if n < 8:
        return None
    scaled = skew * math.sqrt((n + 1) * (n + 3) / (6 * (n - 2)))
    kurtosis = 3 * (n**2 + 27 * n - 70) * (n + 1) * (n + 3) / (n - 2) / (n + 5) / (n + 7) / (n + 9)
    w_squared = math.sqrt(2 * (kurtosis - 1)) - 1
    return math.asinh(scaled * math.sqrt((w_squared - 1) / 2)) / math.sqrt(math.log(w_squared) / 2)
