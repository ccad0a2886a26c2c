"""Fisher's iris measurements, as scikit-learn's load_iris() gives them, numbered from 1."""

from typing import Any

from dbt_segmentation.reader import read_file


def model(dbt: Any, session: Any) -> Any:
    return read_file(session, "iris.csv", ids=["flower_id"])
