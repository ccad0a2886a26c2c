"""What a clustering method is given, what it gives back, and what is stored of that."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np

from dbt_segmentation.arrays import NOISE, Integers, Mask, Points
from dbt_segmentation.kernels.dendrogram import Merge
from dbt_segmentation.kernels.neighbours import Index
from dbt_segmentation.methods.options import Options
from dbt_segmentation.methods.sweep import Search, Sweep

Predictor = Callable[[Points], Integers]


@dataclass(frozen=True)
class Task:
    """The rows to fit, in an order in which any prefix is a fair sample.

    `sweep` is the k-means sweep that a clustering's methods share. `previous` holds the last fit's
    centres in today's coordinates.
    """

    points: Points
    sweep: Sweep
    previous: Points | None = None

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
    rows, which is all of them unless the method took a sample.
    """

    labels: Integers
    parameters: dict[str, Any]
    merges: Sequence[Merge] = ()


class Method(Options):
    """A clustering method. Its fields are its options."""

    # Whether the anchors are the clusters' centres, one for each label in order.
    has_centres: ClassVar[bool] = False
    # The most rows in one of the resamples that measure stability.
    resample_rows: ClassVar[int] = 2_000

    @abstractmethod
    def fit(self, task: Task) -> Partition: ...

    def refit(self, task: Task, parameters: dict[str, Any], share: float) -> Partition:
        """Fit a share of the rows so that the parameters of the whole fit keep their meaning."""
        return self.model_copy(update=parameters).fit(task)

    def predictor(self, form: Form) -> Predictor:
        """Labels rows from the stored form alone."""
        return nearest_anchor(form)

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
