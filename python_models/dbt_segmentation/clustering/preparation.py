"""From features to coordinates: encode, log, fence, scale and project."""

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

MOST_CATEGORIES = 50
MOST_COLUMNS = 500
_PLOT_AXES = 3
# Rows that differ by less have squared distances that round to nothing.
_LEAST_SPREAD = 1e-70


class TooFewRowsError(Exception):
    """There is nothing to cluster. The message says why, for the evaluation table."""


@dataclass(frozen=True)
class Feature:
    """How one feature becomes columns: a number as one, text as one for each category."""

    name: str
    categories: list[str] | None = None
    is_logged: bool = False
    low_fence: float | None = None
    high_fence: float | None = None

    @property
    def column_names(self) -> list[str]:
        if self.categories is None:
            return [self.name]
        return [f"{self.name} = {category}" for category in self.categories]

    def encode(self, values: pa.ChunkedArray) -> Points:
        """This feature's columns, with NaN where the value is missing."""
        if self.categories is None:
            numbers = values.to_numpy()[:, None]
            return signed_log(numbers) if self.is_logged else numbers
        places = pc.index_in(values.cast(pa.string()), pa.array(self.categories)).fill_null(-1)
        columns = (places.to_numpy()[:, None] == np.arange(len(self.categories))).astype(float)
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

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> "Preparation":
        features = [Feature(**feature) for feature in plain["features"]]
        pca, plot = (plain[key] and Projection(**plain[key]) for key in ("pca", "plot"))
        return cls(features, plain["medians"], plain["means"], plain["scales"], pca, plot)

    @property
    def column_names(self) -> list[str]:
        return [name for feature in self.features for name in feature.column_names]

    def coordinates(self, customers: Customers) -> Points:
        columns = _encode(self.features, customers)
        np.copyto(columns, self.medians, where=np.isnan(columns))
        columns -= self.means
        columns /= self.scales
        return self.pca.apply(columns) if self.pca else columns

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
    usable = {name: values for name, values in customers.features.items() if varies(values)}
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

    means, scales = np.zeros(width), np.ones(width)
    if recipe.scale:
        means = fitted.mean(axis=0)
        scales = np.where(np.ptp(fitted, axis=0) >= _LEAST_SPREAD, fitted.std(axis=0), 1.0)
        fitted -= means
        fitted /= scales
    pca = _principal_components(fitted, recipe.pca) if recipe.pca else None
    plot = _principal_components(fitted, _PLOT_AXES) if not pca and width > _PLOT_AXES else None
    preparation = Preparation(features, medians, means.tolist(), scales.tolist(), pca, plot)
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
        categories = sorted(values.unique().to_pylist())
        if is_listed:
            raise InputError(f'{setting_name}.log must list numbers; "{name}" holds text.')
        if len(categories) > MOST_CATEGORIES:
            raise InputError(
                f'{setting_name}.features: "{name}" has {len(categories):,} different values, and '
                f"a text feature may have {MOST_CATEGORIES}. Group them in a model, or move the "
                "column to describe."
            )
        return Feature(name, categories)

    numbers = values.to_numpy()
    is_logged = is_listed or (recipe.log == "auto" and _needs_log(numbers))
    feature = Feature(name, is_logged=is_logged)
    low, high = np.percentile(feature.encode(values), [5, 95]).tolist()
    if recipe.exclude_outliers and (span := high - low) > 0:
        return replace(feature, low_fence=low - 1.5 * span, high_fence=high + 1.5 * span)
    return feature


def _needs_log(numbers: Floats) -> bool:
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
