"""What the customers of a made-up grocer bought, one row for each customer and product."""

from typing import Any

from dbt_segmentation.reader import read_file


def model(dbt: Any, session: Any) -> Any:
    return read_file(session, "made_up_purchases.csv", ids=["customer_id"])
