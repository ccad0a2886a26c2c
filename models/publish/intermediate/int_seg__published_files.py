from typing import Any

from dbt.adapters.events.logging import AdapterLogger

from dbt_segmentation.steps.export import publish


def model(dbt: Any, session: Any) -> Any:
    plan = dbt.ref("int_seg__export_plan")
    return publish(session, plan, AdapterLogger("Segmentation").info)
