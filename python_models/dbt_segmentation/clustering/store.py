"""Fitted models as rows of plain data, one for each clustering and algorithm.

Users keep these rows between releases. A change to their layout needs a new FORMAT_VERSION, and
a migration in `from_row` for each earlier one.
"""

import json
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from dbt_segmentation.algorithms.silhouette import Groups
from dbt_segmentation.arrays import NOISE, Integers, Mask, Points
from dbt_segmentation.clustering.preparation import Preparation
from dbt_segmentation.errors import InputError

FORMAT_VERSION = 1

_ARRAYS = {
    "anchors": pa.float64(),
    "anchor_cluster_ids": pa.int64(),
    "member_keys": pa.int64(),
    "member_cluster_ids": pa.int64(),
    "member_is_fitted": pa.bool_(),
    "group_centres": pa.float64(),
    "group_variances": pa.float64(),
    "group_sizes": pa.int64(),
    "group_cluster_ids": pa.int64(),
}
SCHEMA = pa.schema(
    {
        "clustering": pa.string(),
        "algorithm": pa.string(),
        "format_version": pa.int32(),
        "is_demo": pa.bool_(),
        # What the latest build did with the row: fitted, frozen, skipped (see `problem`) or unused.
        "status": pa.string(),
        "problem": pa.string(),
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
    k: int | None
    k_reason: str | None


@dataclass(frozen=True)
class Members:
    """The customers that a fit saw, as hashes of their ids in rising order."""

    keys: Integers
    cluster_ids: Integers
    is_fitted: Mask

    def find(self, keys: Integers) -> tuple[Mask, Integers, Mask]:
        """Whether each customer was seen, their cluster then or NOISE, and if they were fitted."""
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        is_seen = self.keys[places] == keys
        cluster_ids = np.where(is_seen, self.cluster_ids[places], NOISE)
        return is_seen, cluster_ids, is_seen & self.is_fitted[places]


@dataclass(frozen=True)
class Fit:
    """All that it takes to label a customer, and to number the next fit's clusters."""

    settings: dict[str, Any]
    choices: Choices
    preparation: Preparation
    centroids: dict[int, list[float]]
    next_cluster_id: int
    reach: float
    anchors: Points
    anchor_cluster_ids: Integers
    members: Members
    groups: Groups
    # What the public tables show about the fit. Labelling does not use it.
    findings: dict[str, Any]


def to_row(fit: Fit | None, **fields: Any) -> pa.Table:
    """A row of the store. `fields` gives the columns that say whose it is, and its status."""
    columns = {name: pa.array([fields.get(name)], SCHEMA.field(name).type) for name in SCHEMA.names}
    columns["format_version"] = pa.array([FORMAT_VERSION], pa.int32())
    if fit is None:
        return pa.table(columns, SCHEMA)
    model = {
        "settings": fit.settings,
        "choices": asdict(fit.choices),
        "preparation": asdict(fit.preparation),
        "dimensions": fit.anchors.shape[1],
        "centroids": [
            {"cluster_id": cluster_id, "coordinates": coordinates}
            for cluster_id, coordinates in fit.centroids.items()
        ],
        "next_cluster_id": fit.next_cluster_id,
        "reach": fit.reach if np.isfinite(fit.reach) else None,
    }
    arrays = {
        "anchors": fit.anchors,
        "anchor_cluster_ids": fit.anchor_cluster_ids,
        "member_keys": fit.members.keys,
        "member_cluster_ids": fit.members.cluster_ids,
        "member_is_fitted": fit.members.is_fitted,
        "group_centres": fit.groups.centres,
        "group_variances": fit.groups.variances,
        "group_sizes": fit.groups.sizes,
        "group_cluster_ids": fit.groups.labels,
    }
    for name, plain in (("model", model), ("findings", fit.findings)):
        columns[name] = pa.array([json.dumps(plain, allow_nan=False)])
    for name, array in arrays.items():
        values = pa.array(np.ravel(array), _ARRAYS[name])
        columns[name] = pa.ListArray.from_arrays([0, len(values)], values)
    return pa.table(columns, SCHEMA)


def from_row(row: pa.Table) -> Fit | None:
    """The fit in a row, or None if the clustering has never had enough rows for one."""
    if (text := row["model"][0].as_py()) is None:
        return None
    model = json.loads(text)
    arrays = {name: row[name][0].values.to_numpy(zero_copy_only=False).copy() for name in _ARRAYS}
    shape = (-1, model["dimensions"])
    return Fit(
        settings=model["settings"],
        choices=Choices(**model["choices"]),
        preparation=Preparation.from_plain(model["preparation"]),
        centroids={each["cluster_id"]: each["coordinates"] for each in model["centroids"]},
        next_cluster_id=model["next_cluster_id"],
        reach=np.inf if model["reach"] is None else model["reach"],
        anchors=arrays["anchors"].reshape(shape),
        anchor_cluster_ids=arrays["anchor_cluster_ids"],
        members=Members(
            arrays["member_keys"], arrays["member_cluster_ids"], arrays["member_is_fitted"]
        ),
        groups=Groups(
            centres=arrays["group_centres"].reshape(shape),
            variances=arrays["group_variances"],
            sizes=arrays["group_sizes"],
            labels=arrays["group_cluster_ids"],
        ),
        findings=json.loads(row["findings"][0].as_py()),
    )


def split_rows(table: pa.Table) -> dict[tuple[str, str], pa.Table]:
    """The store's rows by clustering and algorithm."""
    if (newest := max(table["format_version"].to_pylist(), default=0)) > FORMAT_VERSION:
        raise InputError(
            f"The stored cluster models have format version {newest}, and this release reads up "
            f"to {FORMAT_VERSION}. Upgrade the segmentation package and its library."
        )
    table = table.cast(SCHEMA)
    keys = zip(table["clustering"].to_pylist(), table["algorithm"].to_pylist(), strict=True)
    return {key: table.slice(place, 1) for place, key in enumerate(keys)}


def with_status(row: pa.Table, status: str, problem: str | None = None) -> pa.Table:
    for name, value in (("status", status), ("problem", problem)):
        row = row.set_column(SCHEMA.get_field_index(name), name, pa.array([value], pa.string()))
    return row
