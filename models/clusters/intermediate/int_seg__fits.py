from typing import Any

from dbt.adapters.events.logging import AdapterLogger

from dbt_segmentation.steps.fits import update_fits


def model(dbt: Any, session: Any) -> Any:
    settings = dbt.ref("int_seg__settings")
    inputs = dbt.ref("int_seg__clustering_inputs")
    features = dbt.ref("raw_seg__features")
    report = AdapterLogger("Segmentation").info
    return update_fits(session, settings, inputs, features, str(dbt.this), report)
