from typing import Any

from dbt.adapters.events.logging import AdapterLogger
from dbt.flags import get_flags

from dbt_segmentation.steps.fits import update_fits


def model(dbt: Any, session: Any) -> Any:
    settings = dbt.ref("int_seg__settings")
    inputs = dbt.ref("int_seg__clustering_inputs")
    features = dbt.ref("raw_seg__features")
    # The rule of should_full_refresh(), which a Python model cannot call.
    configured = dbt.config.get("full_refresh")
    asked = getattr(get_flags(), "FULL_REFRESH", False)
    is_full_refresh = bool(asked if configured is None else configured)
    report = AdapterLogger("Segmentation").info
    return update_fits(session, settings, inputs, features, str(dbt.this), is_full_refresh, report)
