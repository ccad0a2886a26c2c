from typing import Any

from dbt_segmentation.steps.inputs import load_input


def model(dbt: Any, session: Any) -> Any:
    settings = dbt.ref("int_seg__settings")
    return load_input(session, settings, "customer_table")
