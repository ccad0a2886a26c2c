from typing import Any

from dbt_segmentation.steps.forecast import fit_forecasts


def model(dbt: Any, session: Any) -> Any:
    dbt.ref("int_seg__settings")
    dates = dbt.ref("int_seg__forecast_dates")
    snapshots = dbt.ref("int_seg__forecast_snapshots")
    return fit_forecasts(session, dates, snapshots)
