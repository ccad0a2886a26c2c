"""Load an input as a typed table. What its rows mean is for the SQL models to say."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from dbt_segmentation import demo
from dbt_segmentation.engines import Engine, Frame, engine_for
from dbt_segmentation.errors import InputError
from dbt_segmentation.reader import Column, Kind, Source
from dbt_segmentation.steps.settings import Settings, read_settings


def load_input(session: Any, settings_frame: Frame, name: str) -> Frame:
    engine = engine_for(session)
    settings = read_settings(engine, settings_frame)
    wanted = settings.inputs[name]
    columns = [
        Column(name=key, **column | {"kind": Kind(column["kind"])})
        for key, column in wanted["columns"].items()
        if column["source"]
    ]
    if settings.is_empty_run:
        source = None
    elif wanted["setting"] != "seg_olist":
        source = settings.source(wanted["setting"], wanted["source"], wanted["relation_name"])
    elif settings.order_source == "demo":
        return engine.frame(demo.make_table(name, settings.values["seg_demo_customers"]))
    elif not (source := _find_olist_table(engine, settings, wanted)):
        _refuse_absence(engine, settings, wanted)
    if source:
        return engine.read_table(source, columns)
    return engine.sql("select cast(null as string) as seg_file limit 0")


def _find_olist_table(engine: Engine, settings: Settings, wanted: dict[str, Any]) -> Source | None:
    source = settings.source("", wanted["source"], wanted["relation_name"])
    if source.table:
        return source if engine.exists(source.table) else None
    paths = [Path(f"{source.path}{suffix}").expanduser() for suffix in (".csv", ".parquet")]
    found = [str(path) for path in paths if path.exists()]
    if len(found) > 1:
        raise InputError(f"seg_olist.path holds both {' and '.join(found)}. Keep the current one.")
    return replace(source, path=found[0]) if found else None


def _refuse_absence(engine: Engine, settings: Settings, wanted: dict[str, Any]) -> None:
    """Of the required tables that are absent, the first stops the build, with one message."""
    absent = [
        each
        for each in settings.inputs.values()
        if each["setting"] == "seg_olist"
        and not each["is_optional"]
        and not _find_olist_table(engine, settings, each)
    ]
    if absent[:1] != [wanted]:
        return
    names = ", ".join(each["table"] for each in absent)
    olist = settings.values["seg_olist"]
    if olist["schema"]:
        problem = f"seg_olist.schema: {olist['schema']} has no table {names}"
    else:
        folder = Path(olist["path"]).expanduser().resolve()
        lack = f"has no {names} (.csv or .parquet)" if folder.is_dir() else "is not a folder"
        problem = f"seg_olist.path: {folder} {lack}"
    raise InputError(f"{problem}. Olist's customers, orders and payments are required.")
