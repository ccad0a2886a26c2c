"""Give every customer their coordinates and labels, from the fits that this build uses."""

from collections.abc import Callable
from functools import partial
from typing import Any

from dbt_segmentation.clustering import labelling, store
from dbt_segmentation.engines import Frame, engine_for


def label_customers(
    session: Any, fits_frame: Frame, features_frame: Frame, report: Callable[[str], None]
) -> Frame:
    engine = engine_for(session)
    models: dict[str, list[labelling.Model]] = {}
    for row in store.read_rows(engine.collect(fits_frame.filter("status <> 'skipped'"))):
        if row.fit:
            model = labelling.Model(row.fit, is_fresh=row.status == "fitted")
            models.setdefault(row.clustering, []).append(model)
    if models:
        report(f"{', '.join(models)}: labelling every customer and measuring silhouettes")
    return engine.map(features_frame, partial(labelling.label_batch, models), labelling.SCHEMA)
