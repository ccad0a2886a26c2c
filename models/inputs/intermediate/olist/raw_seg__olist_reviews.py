from typing import Any

from dbt_segmentation.steps.inputs import load_olist_table


def model(dbt: Any, session: Any) -> Any:
    settings = dbt.ref("int_seg__settings")
    return load_olist_table(session, settings, "reviews")
