"""Bring the store of fitted models up to date. No stored fit is lost unless it is replaced."""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from threadpoolctl import threadpool_limits

from dbt_segmentation.clustering import store
from dbt_segmentation.clustering.customers import Customers
from dbt_segmentation.clustering.fitting import Job, fit_clustering, fitting_settings
from dbt_segmentation.clustering.preparation import TooFewRowsError
from dbt_segmentation.clustering.store import Fit
from dbt_segmentation.engines import Engine, Frame, engine_for
from dbt_segmentation.errors import InputError
from dbt_segmentation.steps.features import name_table
from dbt_segmentation.steps.settings import read_settings

# A fit sees at most this many customers, and this many feature values: the customers with the
# lowest keys, which are a seeded sample.
FIT_ROWS = 1_000_000
FIT_VALUES = 30_000_000
# What exact quartiles take in the warehouse, for each customer and column.
_PROFILE_BYTES = 40
_KINDS = ("number", "text")


@dataclass(frozen=True)
class _Rows:
    """One clustering's rows in the warehouse."""

    engine: Engine
    table: str
    name: str
    values: Mapping[str, Any]

    def query(self, select: str, rest: str = "") -> pa.Table:
        return self.engine.collect(self.engine.sql(f"select {select} from {self.table} {rest}"))

    def count(self) -> int:
        """The number of customers, each of whom must have an id of their own."""
        setting = f'seg_clusterings.{self.name}: the id column "{self.values["id"]}"'
        (counts,) = self.query("count(*) as total, count(customer_id) as named").to_pylist()
        if unnamed := counts["total"] - counts["named"]:
            raise InputError(f"{setting} is empty in {unnamed:,} of the rows. Give each an id.")
        grouping = "group by customer_id having count(*) > 1 order by customer_id limit 3"
        if repeated := self.query("customer_id", grouping)["customer_id"].to_pylist():
            examples = ", ".join(json.dumps(each, ensure_ascii=False) for each in repeated)
            raise InputError(f"{setting} repeats {examples}. Keep one row for each customer.")
        return int(counts["total"])

    def sample(self, count: int) -> Customers:
        features = self.values["features"]
        slots = [f"number_{place}, text_{place}" for place in range(1, len(features) + 1)]
        limit = min(FIT_ROWS, FIT_VALUES // len(features))
        cut = f"order by customer_key limit {limit}" if count > limit else ""
        table = self.query(f"customer_id, customer_key, {', '.join(slots)}", cut)
        return Customers.from_slots(table.sort_by("customer_key"), features)


def update_fits(
    session: Any,
    settings_frame: Frame,
    inputs_frame: Frame,
    features_frame: Frame,
    store_name: str,
    report: Callable[[str], None],
) -> Frame:
    engine = engine_for(session)
    settings = read_settings(engine, settings_frame)
    (inputs,) = engine.collect(inputs_frame).to_pylist()
    is_demo = settings.order_source == "demo"
    stored = _read_store(engine, store_name, keeps_demo=is_demo or settings.is_empty_run)
    rows = {key: store.with_status(row, "unused") for key, row in stored.items()}
    features = engine.name(features_frame)

    for name, values in (
        {} if settings.is_empty_run else settings.values["seg_clusterings"]
    ).items():
        table = f"{features} join {name_table(engine, name)} using (clustering)"
        source = _Rows(engine, table, name, values)
        count = source.count()
        _check_memory(source, count)
        own = [key for key in stored if key[0] == name]
        earlier = {key[1]: fit for key in own if (fit := store.from_row(stored[key]))}
        if earlier and not values["refit"]:
            _check_frozen(source, count, earlier)
            for key in [(name, algorithm) for algorithm in values["algorithms"]]:
                rows[key] = store.with_status(rows[key], "frozen")
            continue

        earlier = {} if inputs["is_full_refresh"] else earlier
        job = Job(name, fitting_settings(values), source.sample(count), count, earlier, report)
        for algorithm, row in _fit_rows(job, inputs["default_k_range"], rows, is_demo).items():
            rows[name, algorithm] = row
    return engine.frame(pa.concat_tables([store.SCHEMA.empty_table(), *rows.values()]))


def _read_store(engine: Engine, name: str, keeps_demo: bool) -> dict[tuple[str, str], pa.Table]:
    if not engine.exists(name):
        return {}
    condition = "true" if keeps_demo else "not is_demo"
    return store.split_rows(engine.collect(engine.sql(f"select * from {name} where {condition}")))


def _fit_rows(
    job: Job, default_k_range: str, rows: Mapping[tuple[str, str], pa.Table], is_demo: bool
) -> dict[str, pa.Table]:
    """Each algorithm's new row, or its old one with the reason that there is no new fit."""
    owner = {"clustering": job.name, "is_demo": is_demo}
    try:
        # Threads that compete with the warehouse's own make these small products slower.
        with threadpool_limits(1, "blas"):
            fits = fit_clustering(job, json.loads(default_k_range))
    except TooFewRowsError as error:
        problem = f"Nothing to cluster: {error}."
        job.report(f"{job.name}: {problem}")
        return {
            algorithm: store.with_status(
                rows.get((job.name, algorithm)) or store.to_row(None, algorithm=algorithm, **owner),
                "skipped",
                problem,
            )
            for algorithm in job.settings["algorithms"]
        }
    return {
        algorithm: store.to_row(fit, algorithm=algorithm, status="fitted", **owner)
        for algorithm, fit in fits.items()
    }


def _check_memory(source: _Rows, count: int) -> None:
    """Stop now, and not after the fit, if the profiles would run out of memory."""
    width = len(source.values["features"]) + len(source.values["describe"])
    if (needed := count * width * _PROFILE_BYTES) > source.engine.memory_limit():
        raise InputError(
            f"seg_clusterings.{source.name}: profiling {count:,} customers on {width} columns "
            "needs more memory than DuckDB's limit. Set SEG_MEMORY_LIMIT, or memory_limit in your "
            f"own profile, to {math.ceil(needed / 1e9) + 1}GB, or use fewer columns."
        )


def _check_frozen(source: _Rows, count: int, earlier: Mapping[str, Fit]) -> None:
    """Stop unless the stored fits were made with these settings, from features of these kinds."""

    def mismatch(difference: str) -> InputError:
        return InputError(
            f"seg_clusterings.{source.name} has refit: false, but {difference}. "
            "Undo the change, or build once with refit: true."
        )

    settings = fitting_settings(source.values)
    for algorithm in settings["algorithms"]:
        if algorithm not in earlier:
            raise mismatch(f"no {algorithm} model is stored")
        fit = earlier[algorithm]
        for key, value in settings.items():
            if fit.settings[key] != value:
                then, now = (json.dumps(each) for each in (fit.settings[key], value))
                raise mismatch(f"its model was fitted with {key} {then}, and that is now {now}")

    places = {name: place for place, name in enumerate(settings["features"], start=1)}
    counts = [f"count({kind}_{p}) as {kind}_{p}" for p in places.values() for kind in _KINDS]
    (filled,) = source.query(", ".join(counts)).to_pylist()
    for feature in fit.preparation.features:
        kind, other = _KINDS if feature.categories is None else reversed(_KINDS)
        if filled[f"{other}_{places[feature.name]}"]:
            raise mismatch(f'"{feature.name}" was a {kind} column and is now a {other} column')
        if count > 1 and not filled[f"{kind}_{places[feature.name]}"]:
            raise mismatch(f'"{feature.name}" is now empty in every row')
