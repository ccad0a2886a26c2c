from typing import Any

from dbt.adapters.events.logging import AdapterLogger

from dbt_segmentation.steps.labels import label_customers


def model(dbt: Any, session: Any) -> Any:
    fits = dbt.ref("int_seg__fits_in_use")
    features = dbt.ref("raw_seg__features")
    return label_customers(session, fits, features, AdapterLogger("Segmentation").info)
