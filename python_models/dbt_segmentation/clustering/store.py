"""Fitted models as rows of plain data, one for each owner, clustering and algorithm.

Users keep these rows between releases. A change to their layout needs a new FORMAT_VERSION, and
a migration in `read_rows` for each earlier one.
"""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from dbt_segmentation.arrays import NOISE, Integers, Mask
from dbt_segmentation.clustering.preparation import Preparation
from dbt_segmentation.clustering.recipe import Recipe
from dbt_segmentation.errors import InputError
from dbt_segmentation.kernels.distances import Metric
from dbt_segmentation.kernels.silhouette import Groups
from dbt_segmentation.methods.base import Form, Method

FORMAT_VERSION = 2

_LABELS = {
    "clustering": pa.string(),
    "algorithm": pa.string(),
    "owner": pa.string(),
    "is_demo": pa.bool_(),
    "status": pa.string(),
    "problem": pa.string(),
    "is_frozen": pa.bool_(),
    "is_primary": pa.bool_(),
    "source": pa.string(),
    "row_count": pa.int64(),
}
_ARRAYS = {
    "anchors": pa.float64(),
    "anchor_cluster_ids": pa.int64(),
    "member_keys": pa.int64(),
    "member_cluster_ids": pa.int64(),
    "member_is_fitted": pa.bool_(),
    "member_prints": pa.int64(),
    "group_centres": pa.float64(),
    "group_variances": pa.float64(),
    "group_sizes": pa.int64(),
    "group_cluster_ids": pa.int64(),
}
SCHEMA = pa.schema(
    {
        **_LABELS,
        "format_version": pa.int32(),
        "model": pa.string(),
        "findings": pa.string(),
        **{name: pa.list_(element) for name, element in _ARRAYS.items()},
    }
)


@dataclass(frozen=True)
class Choices:
    """What `auto` chose, and from how many rows."""

    row_count: int
    log: list[str]
    k: int | None = None
    k_reason: str | None = None


@dataclass(frozen=True)
class Members:
    """The customers that a fit saw, as hashes of their ids in rising order.

    `prints` are hashes of their points, by which an erasure finds those. Format 1 had none.
    """

    keys: Integers
    cluster_ids: Integers
    is_fitted: Mask
    prints: Integers

    def find(self, keys: Integers) -> tuple[Mask, Integers, Mask]:
        """Whether each customer was seen, their cluster then or NOISE, and if they were fitted."""
        if not len(self.keys):
            return np.zeros(len(keys), bool), np.full(len(keys), NOISE), np.zeros(len(keys), bool)
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        is_seen = self.keys[places] == keys
        cluster_ids = np.where(is_seen, self.cluster_ids[places], NOISE)
        return is_seen, cluster_ids, is_seen & self.is_fitted[places]


@dataclass(frozen=True)
class Fit:
    """All that it takes to label a customer, and to number the next fit's clusters."""

    algorithm: str
    recipe: Recipe
    choices: Choices
    preparation: Preparation
    centroids: dict[int, list[float]]
    next_cluster_id: int
    form: Form
    members: Members
    groups: Groups
    # What the public tables show about the fit. Labelling does not use it.
    findings: dict[str, Any]

    @property
    def method(self) -> Method:
        method: Method = self.recipe.algorithms[self.algorithm]
        return method

    @property
    def metric(self) -> Metric:
        return self.method.metric(self.recipe.distance)


@dataclass(frozen=True)
class Row:
    """A fit, or None if the clustering never had enough rows, and what the builds know of it.

    `owner` is the schema whose public tables it serves. `status` says what its latest build did
    with it: fitted, frozen, skipped (see `problem`) or unused. `row_count` is the size that
    `source` had when it was last accepted.
    """

    clustering: str
    algorithm: str
    owner: str | None
    is_demo: bool
    status: str = "unused"
    problem: str | None = None
    is_frozen: bool = False
    is_primary: bool = False
    source: str | None = None
    row_count: int | None = None
    fit: Fit | None = None


def to_table(rows: Iterable[Row]) -> pa.Table:
    tables = [SCHEMA.empty_table()]
    for row in rows:
        plain = {name: getattr(row, name) for name in _LABELS} | {"format_version": FORMAT_VERSION}
        columns = {field.name: pa.array([plain.get(field.name)], field.type) for field in SCHEMA}
        tables.append(pa.table(columns | (_to_columns(row.fit) if row.fit else {}), SCHEMA))
    return pa.concat_tables(tables)


def read_rows(table: pa.Table) -> list[Row]:
    if (newest := max(table["format_version"].to_pylist(), default=0)) > FORMAT_VERSION:
        raise InputError(
            f"The stored cluster models have format version {newest}, and this release reads up "
            f"to {FORMAT_VERSION}. Upgrade the segmentation package and its library."
        )
    rows = []
    for place in range(len(table)):
        cells = {name: table[name][place] for name in table.column_names}
        labels = {name: cells[name].as_py() for name in _LABELS if name in cells}
        if cells["format_version"].as_py() == 1:
            labels |= {"owner": None, "is_frozen": labels["status"] == "frozen"}
        rows.append(Row(**labels, fit=_from_cells(cells) if cells["model"].is_valid else None))
    return rows


def _to_columns(fit: Fit) -> dict[str, pa.Array]:
    model = {
        "settings": fit.recipe.plain(),
        "choices": asdict(fit.choices),
        "preparation": asdict(fit.preparation),
        "dimensions": fit.form.anchors.shape[1],
        "centroids": [
            {"cluster_id": cluster_id, "coordinates": coordinates}
            for cluster_id, coordinates in fit.centroids.items()
        ],
        "next_cluster_id": fit.next_cluster_id,
        "reach": fit.form.reach if np.isfinite(fit.form.reach) else None,
        "details": fit.form.details,
    }
    arrays = {
        "anchors": fit.form.anchors,
        "anchor_cluster_ids": fit.form.anchor_labels,
        "member_keys": fit.members.keys,
        "member_cluster_ids": fit.members.cluster_ids,
        "member_is_fitted": fit.members.is_fitted,
        "member_prints": fit.members.prints,
        "group_centres": fit.groups.centres,
        "group_variances": fit.groups.variances,
        "group_sizes": fit.groups.sizes,
        "group_cluster_ids": fit.groups.labels,
    }
    columns = {
        name: pa.array([json.dumps(plain, allow_nan=False)])
        for name, plain in (("model", model), ("findings", fit.findings))
    }
    for name, array in arrays.items():
        values = pa.array(np.ravel(array), _ARRAYS[name])
        columns[name] = pa.ListArray.from_arrays([0, len(values)], values)
    return columns


def _from_cells(cells: dict[str, pa.Scalar]) -> Fit:
    cells = {"member_prints": pa.scalar([], pa.list_(pa.int64()))} | cells
    model = json.loads(cells["model"].as_py())
    arrays = {name: cells[name].values.to_numpy(zero_copy_only=False).copy() for name in _ARRAYS}
    shape = (-1, model["dimensions"])
    return Fit(
        algorithm=cells["algorithm"].as_py(),
        recipe=Recipe.of(cells["clustering"].as_py(), model["settings"]),
        choices=Choices(**model["choices"]),
        preparation=Preparation.from_plain(model["preparation"]),
        centroids={each["cluster_id"]: each["coordinates"] for each in model["centroids"]},
        next_cluster_id=model["next_cluster_id"],
        form=Form(
            anchors=arrays["anchors"].reshape(shape),
            anchor_labels=arrays["anchor_cluster_ids"],
            reach=np.inf if model["reach"] is None else model["reach"],
            details=model.get("details", {}),
        ),
        members=Members(
            arrays["member_keys"],
            arrays["member_cluster_ids"],
            arrays["member_is_fitted"],
            arrays["member_prints"],
        ),
        groups=Groups(
            centres=arrays["group_centres"].reshape(shape),
            variances=arrays["group_variances"],
            sizes=arrays["group_sizes"],
            labels=arrays["group_cluster_ids"],
        ),
        findings=json.loads(cells["findings"].as_py()),
    )
