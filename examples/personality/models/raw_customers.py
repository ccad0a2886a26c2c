from typing import Any

from dbt_segmentation.reader import read_file


def model(dbt: Any, session: Any) -> Any:
    path = dbt.config.meta_get("path")
    return read_file(session, path, ids=["id"], numbers=["income"], dates=["dt_customer"])
