"""What a clustering method is given, what it gives back, and what is stored of that."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, TypeVar, cast

import numpy as np

from dbt_segmentation.arrays import NOISE, Floats, Integers, Mask, Points
from dbt_segmentation.kernels.dendrogram import Merge
from dbt_segmentation.kernels.distances import Metric
from dbt_segmentation.kernels.neighbours import Index
from dbt_segmentation.kernels.rows import distinct, squared_distances
from dbt_segmentation.methods.options import Options
from dbt_segmentation.methods.sweep import Search, Sweep

Predictor = Callable[[Points], Integers]
Centres = TypeVar("Centres")

_PREVIOUS_START_MARGIN = 0.02


@dataclass(frozen=True)
class Task:
    """The rows to fit, in an order in which any prefix is a fair sample.

    They stand for `row_count` rows. `sweep` is the k-means sweep that a clustering's methods share.
    `previous` holds the last fit's centres in today's coordinates, and `kept_k` its k, while
    automatic choices are kept.
    """

    points: Points
    row_count: int
    sweep: Sweep
    metric: Metric = "euclidean"
    previous: Points | None = None
    kept_k: int | None = None

    def resolve_k(self, k: int | str) -> int:
        return k if isinstance(k, int) else self.sweep.choice.k


@dataclass(frozen=True)
class Form:
    """What is stored to label any row: labelled points, and whatever else as plain `details`."""

    anchors: Points
    anchor_labels: Integers
    reach: float = np.inf
    details: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Partition(Form):
    """A fit. Its `labels` run from 0 with none empty, or are NOISE. They cover a prefix of the
    rows, which is all of them unless the method took a sample. `fresh_k` is what a method that
    makes its own choice of k would choose today.
    """

    labels: Integers
    parameters: dict[str, Any]
    merges: Sequence[Merge] = ()
    fresh_k: int | None = None


class Method(Options):
    """A clustering method. Its fields are its options."""

    # Whether the anchors are the clusters' centres, one for each label in order.
    has_centres: ClassVar[bool] = False
    has_medoids: ClassVar[bool] = False
    distances: ClassVar[tuple[str, ...]] = ("euclidean", "cosine")
    # The most rows in one of the resamples that measure stability.
    resample_rows: ClassVar[int] = 2_000

    @abstractmethod
    def fit(self, task: Task) -> Partition: ...

    def refit(self, task: Task, parameters: dict[str, Any]) -> Partition:
        """Fit a resample so that the parameters of the whole fit keep their meaning."""
        return self.model_copy(update={"k": parameters["k"]}).fit(task)

    def metric(self, distance: str) -> Metric:
        """What measures this method's clusters, on rows prepared for one of its distances."""
        return cast(Metric, "manhattan" if distance == "gower" else distance)

    def predictor(self, form: Form, metric: Metric) -> Predictor:
        """Labels rows from the stored form alone."""
        return nearest_anchor(form)

    def probabilities(self, form: Form, points: Points) -> Floats | None:
        """The chance that each row belongs to its cluster, if the method has one."""
        return None

    def forget(self, form: Form, is_erased: Callable[[Points], Mask]) -> Form:
        """The stored form without the points of erased people."""
        if self.has_centres:
            return form
        stays = ~is_erased(form.anchors)
        return replace(form, anchors=form.anchors[stays], anchor_labels=form.anchor_labels[stays])

    def search(self) -> Search | None:
        """What this method asks of the shared sweep, if it has a say in that."""
        return None


def nearest_anchor(form: Form) -> Predictor:
    """The label of the nearest anchor within reach, or NOISE. A tie goes to the earlier anchor."""
    index = Index(form.anchors)
    # The index answers -1 for a point out of reach, which picks this last entry.
    labels = np.append(form.anchor_labels, NOISE).astype(np.int64)
    return lambda points: labels[index.nearest(points, form.reach)]


def steadiest(
    fresh: tuple[float, Centres], previous: tuple[float, Centres]
) -> tuple[float, Centres]:
    """Of two results with their losses, the one from the last fit's centres unless it is 2% worse.

    Customers then stay in their clusters from one build to the next.
    """
    return previous if previous[0] <= fresh[0] * (1 + _PREVIOUS_START_MARGIN) else fresh


def by_example(
    sample: Points, labels: Integers, neighbour_count: int, parameters: dict[str, Any]
) -> Partition:
    """For a method that cannot label new rows: the fitted rows are the anchors, noise included.

    They reach as far as the loneliest clustered row does for its neighbours.
    """
    rows = distinct(sample)
    # Equal rows must agree, and a cluster wins over noise.
    agreed = np.full(len(rows.points), NOISE)
    np.maximum.at(agreed, rows.inverse, labels)
    anchor_labels = np.unique(np.append(NOISE, agreed), return_inverse=True)[1][1:] + NOISE

    clustered = np.flatnonzero(anchor_labels != NOISE)
    count = min(neighbour_count, 20, len(sample))
    found = Index(sample).several_nearest(rows.points[clustered], count)
    squared = squared_distances(rows.points, np.repeat(clustered, count), sample, found.ravel())
    reach = float(np.sqrt(squared.max(initial=0)))
    labels = anchor_labels[rows.inverse]
    return Partition(rows.points, anchor_labels, reach, labels=labels, parameters=parameters)
