from typing import Any

from dbt_segmentation.steps.forecast import score_buyers


def model(dbt: Any, session: Any) -> Any:
    fits = dbt.ref("int_seg__forecast_fits")
    buyers = dbt.ref("int_seg__forecast_buyers")
    return score_buyers(session, fits, buyers)
