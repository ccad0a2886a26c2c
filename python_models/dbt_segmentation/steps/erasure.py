"""Clean the store of fits of the people under seg_erased."""

from collections.abc import Sequence
from typing import Any

from dbt_segmentation.clustering import store
from dbt_segmentation.clustering.erasure import erase
from dbt_segmentation.engines import Engine, Frame, engine_for


def without_erased(engine: Engine, rows: Sequence[store.Row], erased_table: str | None) -> Frame:
    if erased_table:
        keys = engine.collect(engine.sql(f"select {engine.customer_key_sql} from {erased_table}"))
        rows = erase(rows, keys[0].to_numpy())
    return engine.frame(store.to_table(rows))


def clean_store(session: Any, store_frame: Frame, erased_frame: Frame) -> Frame:
    """For a build that has no clustering."""
    engine = engine_for(session)
    rows = store.read_rows(engine.collect(store_frame))
    return without_erased(engine, rows, engine.name(erased_frame))
