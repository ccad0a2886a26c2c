"""Load every clustering's customers into one table, whose columns go by position."""

import json
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from dbt_segmentation.engines import Engine, Frame, engine_for
from dbt_segmentation.reader import Column, Kind
from dbt_segmentation.steps.settings import Settings, read_settings


def load_features(session: Any, settings_frame: Frame, inputs_frame: Frame) -> Frame:
    """One row for each clustering and customer. Column i is in number_i or else in text_i."""
    engine = engine_for(session)
    settings = read_settings(engine, settings_frame)
    (inputs,) = engine.collect(inputs_frame).to_pylist()
    clusterings = json.loads(inputs["clusterings"])
    slots = [
        (f"{kind}_{place + 1}", sql_type)
        for place in range(max(len(each["columns"]) for each in clusterings))
        for kind, sql_type in (("number", "double"), ("text", "string"))
    ]

    def select(table: str, filled: dict[str, str]) -> str:
        values = [f"cast({filled.get(slot, 'null')} as {type_}) as {slot}" for slot, type_ in slots]
        key = f"{engine.customer_key_sql} as customer_key"
        return f"select clustering, customer_id, {key}, {', '.join(values)} from {table}"

    nothing = pa.schema({"clustering": pa.string(), "customer_id": pa.string()}).empty_table()
    selects = [select(engine.name(engine.frame(nothing)), {})]
    for clustering in [] if settings.is_empty_run else clusterings:
        table, filled = _open(engine, settings, **clustering)
        name = clustering["name"]
        if inputs["erased_table"] and settings.values["seg_clusterings"][name]["id"]:
            table += f" anti join {inputs['erased_table']} using (customer_id)"
        selects.append(select(f"{table} cross join {name_table(engine, name)}", filled))
    return engine.sql(" union all ".join(selects))


def name_table(engine: Engine, clustering: str) -> str:
    """A table whose one row holds the clustering's name, which as data needs no quoting."""
    return engine.name(engine.frame(pa.table({"clustering": [clustering]})))


def _open(
    engine: Engine, settings: Settings, name: str, relation_name: str | None, columns: Sequence[str]
) -> tuple[str, dict[str, str]]:
    """A name for the clustering's source, and the column there that fills each slot."""
    values = settings.values["seg_clusterings"][name]
    setting = f"seg_clusterings.{name}"
    wanted = [
        Column(
            "customer_id", values["id"] or None, Kind.ID, setting=f"{setting}.id", can_number=True
        )
    ]
    for position, column in enumerate(columns, start=1):
        is_feature = column in values["features"]
        key, kind = ("features", Kind.FEATURE) if is_feature else ("describe", Kind.NUMBER_OR_TEXT)
        wanted.append(Column(f"value_{position}", column, kind, setting=f"{setting}.{key}"))
    frame = engine.read(settings.source(setting, values, relation_name), wanted)
    types = engine.collect(frame.limit(0)).schema.types[1:]
    filled = {
        f"{'number' if pa.types.is_floating(found) else 'text'}_{position}": f"value_{position}"
        for position, found in enumerate(types, start=1)
    }
    return engine.name(frame), filled
