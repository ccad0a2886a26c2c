"""The same members, results and change feed on Postgres as on DuckDB."""

import duckdb
import pandas as pd
import pytest

from builds import Warehouse
from postgres import Postgres, assert_equal_rows
from shops import random_orders

pytestmark = pytest.mark.engines

TABLES = ["campaign_members", "campaign_recipients", "campaign_results", "segment_changes"]
CAMPAIGNS = {
    "Été": {"control_share": 0.15},
    "tied": {"rank_by": "frequency", "size": 77, "where": "segment not like 'Champ%'"},
    "by text": {"rank_by": "segment", "size": 50, "control_share": 0},
    "by date": {"rank_by": "last_order_date", "size": 60, "control_share": 0.5},
}


def two_nights(warehouse, orders):
    settings = {"seg_orders": orders, "seg_clusterings": {}, "seg_forecast": False}
    warehouse.build(seg_as_of_date="2023-09-01", seg_campaigns=CAMPAIGNS, **settings)
    later = CAMPAIGNS | {"Été": {"control_share": 0.15, "days": 20}, "by date": {"discard": True}}
    return warehouse.build(command="run", seg_campaigns=later, **settings)


def tied_orders():
    """Ids that a language's collation would sort in another order, amounts that tie, and more
    columns than a Postgres function takes arguments.
    """
    orders = random_orders(1500, days=300)
    unused = pd.DataFrame(1, orders.index, [f"unused_{number}" for number in range(120)])
    return orders.join(unused).assign(
        customer_id=orders.customer_id.replace({"^c1": "B1", "^c2": "_é2"}, regex=True),
        amount=(orders.amount // 20 + 1) * 20,
    )


def test_postgres_equals_duckdb(tmp_path_factory):
    postgres = Postgres(tmp_path_factory.mktemp("postgres"))
    postgres.load("sales", orders := tied_orders())
    two_nights(postgres, {"table": "public.sales"})

    warehouse = Warehouse(tmp_path_factory.mktemp("duckdb"))
    with duckdb.connect(warehouse.database) as connection:
        connection.from_df(orders).create("sales")
    two_nights(warehouse, {"table": "sales"})
    for table in [*TABLES, "customers", "input_profile"]:
        assert_equal_rows(postgres, warehouse, f"seg_{table}")
