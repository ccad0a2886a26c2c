"""From features to coordinates: encode, log, fence, scale, weigh and project."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import stats
from sklearn.decomposition import PCA

from dbt_segmentation.arrays import Floats, Mask, Points
from dbt_segmentation.clustering.customers import Customers, is_text
from dbt_segmentation.clustering.recipe import Recipe
from dbt_segmentation.errors import InputError
from dbt_segmentation.kernels.distances import to_unit_length

# Text values that a smaller share of customers hold are pooled.
_RARE = 0.01
MOST_COLUMNS = 500
_PLOT_AXES = 3
# Rows that differ by less have squared distances that round to nothing.
_LEAST_SPREAD = 1e-70


class TooFewRowsError(Exception):
    """There is nothing to cluster. The message says why, for the evaluation table."""


@dataclass(frozen=True)
class Feature:
    """How one feature becomes columns: a number as one, text as one for each category.

    With `is_pooled`, one more column stands for all other text. With `is_presence`, a number says
    only whether it is above 0.
    """

    name: str
    categories: list[str] | None = None
    is_logged: bool = False
    low_fence: float | None = None
    high_fence: float | None = None
    is_pooled: bool = False
    is_presence: bool = False

    @property
    def column_names(self) -> list[str]:
        if self.categories is None:
            return [self.name]
        return [f"{self.name} = {each}" for each in self.categories + ["(other)"] * self.is_pooled]

    def encode(self, values: pa.ChunkedArray) -> Points:
        """This feature's columns, with NaN where the value is missing."""
        if self.categories is None:
            numbers = values.to_numpy()[:, None]
            if self.is_presence:
                return np.asarray(numbers > 0, dtype=float)
            return signed_log(numbers) if self.is_logged else numbers
        places = pc.index_in(values.cast(pa.string()), pa.array(self.categories))
        places = places.fill_null(len(self.categories))
        columns = (places.to_numpy()[:, None] == np.arange(len(self.column_names))).astype(float)
        columns[values.is_null().to_numpy()] = np.nan
        return np.asarray(columns)


@dataclass(frozen=True)
class Projection:
    centre: list[float]
    components: list[list[float]]
    variances: list[float]
    variance_ratios: list[float]

    def apply(self, points: Points) -> Points:
        # Unlike a matrix product, einsum rounds a row the same way in a batch of any size.
        return np.asarray(np.einsum("ij,kj->ik", points - self.centre, np.array(self.components)))


@dataclass(frozen=True)
class Preparation:
    """Plain data that gives any customer their coordinates."""

    features: list[Feature]
    medians: list[float]
    means: list[float]
    scales: list[float]
    pca: Projection | None
    # The first components of coordinates that have too many dimensions to draw.
    plot: Projection | None
    has_unit_length: bool = False

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> "Preparation":
        features = [Feature(**feature) for feature in plain["features"]]
        pca, plot = (plain[key] and Projection(**plain[key]) for key in ("pca", "plot"))
        return cls(**{**plain, "features": features, "pca": pca, "plot": plot})

    @property
    def column_names(self) -> list[str]:
        return [name for feature in self.features for name in feature.column_names]

    def coordinates(self, customers: Customers) -> Points:
        columns = _encode(self.features, customers)
        np.copyto(columns, self.medians, where=np.isnan(columns))
        columns -= self.means
        columns /= self.scales
        points = self.pca.apply(columns) if self.pca else columns
        return to_unit_length(points) if self.has_unit_length else points

    def plot_positions(self, points: Points) -> Points:
        return self.plot.apply(points) if self.plot else points[:, :_PLOT_AXES]

    def carry(self, points: Points, later: "Preparation") -> Points | None:
        """Our points in a later preparation's coordinates, whose components may have turned."""
        if self.column_names != later.column_names:
            return None
        if self.pca:
            points = points @ np.array(self.pca.components) + self.pca.centre
        return later.pca.apply(points) if later.pca else points


@dataclass(frozen=True)
class Prepared:
    preparation: Preparation
    is_complete: Mask
    is_fitted: Mask


def prepare(customers: Customers, recipe: Recipe, setting_name: str) -> Prepared:
    is_set = recipe.distance == "jaccard"
    # Among sets, a gap means absent, and what everyone has still makes two of them more alike.
    usable = {
        name: values.fill_null(0) if is_set and not is_text(values) else values
        for name, values in customers.features.items()
        if varies(values) or (is_set and values.null_count < len(values))
    }
    if not usable:
        count = len(customers)
        reason = f"all {count:,} rows have the same features" if count else "there are no rows"
        raise TooFewRowsError("there is only one row" if count == 1 else reason)
    is_complete = np.logical_and.reduce([each.is_valid().to_numpy() for each in usable.values()])
    if is_complete.sum() < 2:
        raise TooFewRowsError("fewer than two rows have a value for every feature")

    features = [
        _learn_feature(name, values.filter(is_complete), recipe, setting_name)
        for name, values in usable.items()
    ]
    if (width := sum(len(feature.column_names) for feature in features)) > MOST_COLUMNS:
        raise InputError(
            f"{setting_name}.features make {width} columns once text is encoded, and the limit is "
            f"{MOST_COLUMNS}. Group the text values in a model, or move some to describe."
        )
    columns = _encode(features, customers)
    medians = [float(np.median(column[is_complete])) for column in columns.T]
    is_fitted = is_complete & _is_inside_fences(features, columns)
    fitted = columns[is_fitted]
    del columns
    if len(fitted) < 2 or np.ptp(fitted, axis=0).max() < _LEAST_SPREAD:
        raise TooFewRowsError("the rows without gaps or outliers all have the same features")

    means, scales = _scaling(features, fitted, recipe)
    fitted -= means
    fitted /= scales
    pca = _principal_components(fitted, recipe.pca) if recipe.pca else None
    is_cosine = recipe.distance == "cosine"
    plot = None
    if not pca and width > _PLOT_AXES:
        plot = _principal_components(to_unit_length(fitted) if is_cosine else fitted, _PLOT_AXES)
    preparation = Preparation(
        features, medians, means.tolist(), scales.tolist(), pca, plot, is_cosine
    )
    return Prepared(preparation, is_complete, is_fitted)


def varies(values: pa.ChunkedArray) -> bool:
    ends = pc.min_max(values).as_py()
    return bool(ends["min"] != ends["max"])


def signed_log(numbers: Floats) -> Floats:
    return np.asarray(np.copysign(np.log1p(np.abs(numbers)), numbers))


def to_unit_range(numbers: Floats) -> Floats:
    """Numbers that differ, moved to where SciPy's moments lose no precision."""
    return np.asarray((numbers - numbers.min()) / np.ptp(numbers))


def _learn_feature(
    name: str, values: pa.ChunkedArray, recipe: Recipe, setting_name: str
) -> Feature:
    is_listed = recipe.log != "auto" and name in recipe.log
    if is_text(values):
        if is_listed:
            raise InputError(f'{setting_name}.log must list numbers; "{name}" holds text.')
        counts = values.value_counts()
        common = counts.field("values").filter(
            counts.field("counts").to_numpy() >= _RARE * len(values)
        )
        if not len(common):
            raise InputError(
                f'{setting_name}.features: "{name}" has {len(counts):,} different values, and 1% '
                "of customers share none. Group them in a model, or move the column to describe."
            )
        return Feature(name, sorted(common.to_pylist()), is_pooled=len(common) < len(counts))
    if recipe.distance == "jaccard":
        return Feature(name, is_presence=True)

    numbers = values.to_numpy()
    is_logged = is_listed or (recipe.log == "auto" and needs_log(numbers))
    feature = Feature(name, is_logged=is_logged)
    low, high = np.percentile(feature.encode(values), [5, 95]).tolist()
    if recipe.exclude_outliers and (span := high - low) > 0:
        return replace(feature, low_fence=low - 1.5 * span, high_fence=high + 1.5 * span)
    return feature


def _scaling(features: Sequence[Feature], columns: Points, recipe: Recipe) -> tuple[Floats, Floats]:
    """What to take from each column, and divide it by, for every feature to count by its weight."""
    owners = np.repeat(np.arange(len(features)), [len(each.column_names) for each in features])
    weights = np.array([recipe.weights.get(each.name, 1) for each in features])[owners]
    # Two texts that differ do so in two columns.
    changes = np.array([1 if each.categories is None else 2 for each in features])[owners]
    zeros, spans = np.zeros(len(owners)), np.ptp(columns, axis=0)
    is_flat = spans < _LEAST_SPREAD
    if recipe.distance == "jaccard":
        return zeros, 1 / weights
    if recipe.distance == "gower":
        total = sum(recipe.weights.get(each.name, 1) for each in features)
        return columns.min(axis=0), np.where(is_flat, 1, spans) * changes * total / weights
    if not recipe.scale:
        return zeros, np.sqrt(changes / weights)
    variances = np.bincount(owners, np.where(is_flat, 0, columns.var(axis=0)))[owners]
    return columns.mean(axis=0), np.sqrt(np.where(variances > 0, variances, 1) / weights)


def needs_log(numbers: Floats) -> bool:
    has_third_value = ((numbers > numbers.min()) & (numbers < numbers.max())).any()
    return bool(has_third_value) and bool(abs(stats.skew(to_unit_range(numbers))) > 1)


def _encode(features: Sequence[Feature], customers: Customers) -> Points:
    return np.hstack([feature.encode(customers.features[feature.name]) for feature in features])


def _is_inside_fences(features: Sequence[Feature], columns: Points) -> Mask:
    is_inside = np.ones(len(columns), dtype=np.bool_)
    position = 0
    for feature in features:
        if feature.low_fence is not None and feature.high_fence is not None:
            column = columns[:, position]
            is_inside &= (column >= feature.low_fence) & (column <= feature.high_fence)
        position += len(feature.column_names)
    return is_inside


def _principal_components(points: Points, count: int) -> Projection:
    # The covariance solver loses precision on data that lies far from the origin.
    centre = points.mean(axis=0)
    pca = PCA(min(count, *points.shape), svd_solver="covariance_eigh").fit(points - centre)
    return Projection(
        centre.tolist(),
        pca.components_.tolist(),
        pca.explained_variance_.tolist(),
        pca.explained_variance_ratio_.tolist(),
    )
