"""Give every customer their coordinates and labels, from the fits that this build uses."""

from collections.abc import Callable
from functools import partial
from typing import Any

from threadpoolctl import threadpool_limits

from dbt_segmentation.clustering import labelling, store
from dbt_segmentation.engines import Frame, engine_for


def label_customers(
    session: Any, fits_frame: Frame, features_frame: Frame, report: Callable[[str], None]
) -> Frame:
    engine = engine_for(session)
    in_use = engine.collect(fits_frame.filter("status in ('fitted', 'frozen')"))
    models: dict[str, dict[str, labelling.Model]] = {}
    for (name, algorithm), row in store.split_rows(in_use).items():
        if fit := store.from_row(row):
            is_fresh = row["status"][0].as_py() == "fitted"
            models.setdefault(name, {})[algorithm] = labelling.Model(fit, is_fresh)
    if models:
        report(f"{', '.join(models)}: labelling every customer and measuring silhouettes")
    with threadpool_limits(1, "blas"):
        return engine.map(features_frame, partial(labelling.label_batch, models), labelling.SCHEMA)
