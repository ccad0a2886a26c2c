"""A year at a made-up hair salon, one row for each client."""

from typing import Any

from dbt_segmentation.reader import read_file


def model(dbt: Any, session: Any) -> Any:
    numbers = ["birth_year", "visits_2024", "spend_2024"]
    return read_file(session, "made_up_clients.csv", ids=["client_id"], numbers=numbers)
