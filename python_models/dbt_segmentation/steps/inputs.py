"""Load the orders: one call to the reader for each input table."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dbt_segmentation import demo, olist
from dbt_segmentation.engines import Engine, Frame, engine_for
from dbt_segmentation.errors import InputError
from dbt_segmentation.reader import Kind, Source
from dbt_segmentation.steps.settings import Settings, read_settings

_SQL_TYPES = {Kind.NUMBER: "double", Kind.MONEY: "decimal(18, 4)", Kind.TIMESTAMP: "timestamp"}
_ORDER_KINDS = {
    "customer_id": Kind.ID,
    "order_id": Kind.ID,
    "ordered_at": Kind.TIMESTAMP,
    "amount": Kind.MONEY,
    "status": Kind.TEXT,
    "currency": Kind.TEXT,
}


def load_orders(session: Any, settings_frame: Frame) -> Frame:
    engine = engine_for(session)
    settings = read_settings(engine, settings_frame)
    orders = settings.values["seg_orders"]
    attributes = orders["attributes"] if orders else []
    if not orders or settings.is_empty_run:
        slots = {f"attribute_{place + 1}": Kind.TEXT for place in range(len(attributes))}
        return _no_rows(engine, _ORDER_KINDS | slots)
    mapping = {ours: theirs for ours, theirs in orders["columns"].items() if theirs is not None}
    source = settings.source("seg_orders", orders, settings.relation_name)
    return engine.read_orders(source, mapping, attributes)


def load_olist_table(session: Any, settings_frame: Frame, name: str) -> Frame:
    engine = engine_for(session)
    settings = read_settings(engine, settings_frame)
    table = olist.TABLES[name]
    source = None
    if settings.order_source == "demo" and not settings.is_empty_run:
        made_up = demo.make_table(name, settings.values["seg_demo_customers"])
        source = Source(table=engine.name(engine.frame(made_up)))
    elif settings.order_source == "olist" and not settings.is_empty_run:
        source = _find_olist_table(engine, settings, table)
        if source is None and table.is_required:
            _refuse_absence(engine, settings, table)
    if source is None:
        return _no_rows(engine, table.kinds)
    return engine.read(source, table.columns, profile=True)


def _find_olist_table(engine: Engine, settings: Settings, table: olist.OlistTable) -> Source | None:
    time_zone = settings.values["seg_time_zone"]
    if settings.relation_name:
        name = f"{settings.relation_name}.{table.file_stem}"
        return Source(table=name, time_zone=time_zone) if engine.exists(name) else None
    folder = Path(settings.values["seg_olist"]["path"]).expanduser()
    paths = [folder / f"{table.file_stem}{suffix}" for suffix in (".csv", ".parquet")]
    found = [str(path) for path in paths if path.exists()]
    if len(found) > 1:
        raise InputError(f"seg_olist.path holds both {' and '.join(found)}. Keep the current one.")
    return Source(path=found[0], time_zone=time_zone) if found else None


def _refuse_absence(engine: Engine, settings: Settings, table: olist.OlistTable) -> None:
    """Of the required tables that are absent, the first stops the build, with one message."""
    required = [each for each in olist.TABLES.values() if each.is_required]
    absent = [each.file_stem for each in required if not _find_olist_table(engine, settings, each)]
    if absent[0] != table.file_stem:
        return
    if settings.relation_name:
        problem = f"seg_olist.schema: {settings.relation_name} has no table {', '.join(absent)}"
    else:
        folder = Path(settings.values["seg_olist"]["path"]).expanduser().resolve()
        lack = f"has no {', '.join(absent)} (.csv or .parquet)"
        problem = f"seg_olist.path: {folder} {lack if folder.is_dir() else 'is not a folder'}"
    raise InputError(f"{problem}. Olist's customers, orders and payments are required.")


def _no_rows(engine: Engine, kinds: Mapping[str, Kind]) -> Frame:
    """An input that is not in use, in the reader's shape, so that no model needs a condition."""
    types = {name: _SQL_TYPES.get(kind, "string") for name, kind in kinds.items()}
    types |= {"row_hash": "bigint", "empty_columns": "string", "source_columns": "string"}
    nulls = ", ".join(f"cast(null as {sql_type}) as {name}" for name, sql_type in types.items())
    return engine.sql(f"select {nulls} limit 0")
