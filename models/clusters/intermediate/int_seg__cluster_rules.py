from typing import Any

from dbt_segmentation.steps.rules import write_rules


def model(dbt: Any, session: Any) -> Any:
    settings = dbt.ref("int_seg__settings")
    labels = dbt.ref("int_seg__labelled_points")
    members = dbt.ref("int_seg__members")
    return write_rules(session, settings, labels, members)
