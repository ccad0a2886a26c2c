from typing import Any

from dbt_segmentation.steps.features import load_features


def model(dbt: Any, session: Any) -> Any:
    settings = dbt.ref("int_seg__settings")
    inputs = dbt.ref("int_seg__clustering_inputs")
    return load_features(session, settings, inputs)
