"""Bring the store of fitted models up to date. No stored fit is lost unless it is replaced."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from dbt_segmentation.clustering import store
from dbt_segmentation.clustering.fitting import Job, fit_clustering
from dbt_segmentation.clustering.preparation import TooFewRowsError
from dbt_segmentation.clustering.recipe import Recipe
from dbt_segmentation.clustering.store import Row
from dbt_segmentation.engines import Engine, Frame, engine_for
from dbt_segmentation.methods.options import refuse
from dbt_segmentation.steps.clustering_input import ClusteringInput
from dbt_segmentation.steps.erasure import without_erased
from dbt_segmentation.steps.features import name_table
from dbt_segmentation.steps.settings import read_settings


def check_settings(values: Mapping[str, Any]) -> None:
    """Stop on a bad option of any clustering. `values` holds all the settings."""
    for name, clustering in values["seg_clusterings"].items():
        Recipe.of(name, clustering)
        if not isinstance(refit := clustering.get("refit"), bool | None):
            refuse(f"seg_clusterings.{name}.refit", "be true or false", refit)


def update_fits(
    session: Any,
    settings_frame: Frame,
    inputs_frame: Frame,
    features_frame: Frame,
    store_name: str,
    is_full_refresh: bool,
    report: Callable[[str], None],
) -> Frame:
    engine = engine_for(session)
    settings = read_settings(engine, settings_frame)
    (inputs,) = engine.collect(inputs_frame).to_pylist()
    owner, is_demo = inputs["owner"], settings.order_source == "demo"

    stored = _read_store(engine, store_name)
    if inputs["is_sole_owner"]:
        stored = [replace(row, owner=row.owner or owner) for row in stored]
    rows = [row for row in stored if row.owner != owner]
    # A format 1 row has no owner. It stays for whoever needs it next, and each takes a copy.
    other_store = inputs["deferred_store"]
    deferred = stored if other_store == store_name else _read_store(engine, other_store)
    heirlooms = [
        [row for row in deferred if row.owner == inputs["deferred_owner"]],
        [row for row in stored if row.owner is None],
        [row for row in deferred if row.owner is None],
    ]
    own: dict[str, list[Row]] = {}
    for row in stored:
        if row.owner == owner and (is_demo or settings.is_empty_run or not row.is_demo):
            own.setdefault(row.clustering, []).append(replace(row, status="unused", problem=None))

    features = engine.name(features_frame)
    for clustering in [] if settings.is_empty_run else json.loads(inputs["clusterings"]):
        name = clustering["name"]
        values = settings.values["seg_clusterings"][name]
        table = f"{features} join {name_table(engine, name)} using (clustering)"
        source = ClusteringInput(engine, table, name, values, clustering["relation_name"])
        earlier = own.get(name) or _inherit(heirlooms, name, owner, is_demo)
        source.check(earlier, settings.values["seg_accept_smaller_input"])
        blank = Row(name, "", owner, is_demo)
        own[name] = _update(source, earlier, blank, is_full_refresh, report)
    rows += [row for each in own.values() for row in each]
    return without_erased(engine, rows, inputs["erased_table"])


def _read_store(engine: Engine, name: str | None) -> list[Row]:
    if not name or not engine.exists(name):
        return []
    return store.read_rows(engine.collect(engine.sql(f"select * from {name}")))


def _inherit(heirlooms: Sequence[Sequence[Row]], name: str, owner: str, is_demo: bool) -> list[Row]:
    """Copies of the first rows that there are for a clustering. Their input was another's."""
    for rows in heirlooms:
        if found := [row for row in rows if row.clustering == name and row.is_demo <= is_demo]:
            return [replace(row, owner=owner, status="unused", source=None) for row in found]
    return []


def _update(
    source: ClusteringInput,
    earlier: Sequence[Row],
    blank: Row,
    is_full_refresh: bool,
    report: Callable[[str], None],
) -> list[Row]:
    """One clustering's rows: frozen, fitted anew, or as they were with the reason for that."""
    recipe, refit = Recipe.of(source.name, source.values), source.values["refit"]
    is_frozen = any(row.is_frozen for row in earlier) if refit is None else not refit
    fits = {row.algorithm: row.fit for row in earlier if row.fit}
    rows = {name: replace(blank, algorithm=name) for name in recipe.algorithms}
    rows |= {row.algorithm: row for row in earlier}

    problem = None
    if is_frozen and fits:
        source.check_frozen(recipe, fits)
        status = "frozen"
    else:
        # The user's names go by number, so a named clustering chooses afresh but keeps its numbers.
        fits = {} if is_full_refresh and not source.values.get("names") else fits
        job = Job(
            source.name, recipe, source.sample(), source.count, fits, report, not is_full_refresh
        )
        try:
            for name, fit in fit_clustering(job).items():
                rows[name] = replace(blank, algorithm=name, fit=fit)
            status = "fitted"
        except TooFewRowsError as error:
            status, problem = "skipped", f"Nothing to cluster: {error}."
            report(f"{source.name}: {problem}")
    for name in recipe.algorithms:
        rows[name] = replace(
            rows[name], status=status, problem=problem, is_primary=name == recipe.primary
        )
    return [
        replace(row, is_frozen=is_frozen, source=source.label, row_count=source.count)
        for row in rows.values()
    ]
