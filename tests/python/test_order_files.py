"""Real exports, against figures computed with pandas from the documented rules."""

from datetime import date
from decimal import Decimal

import duckdb
import pandas as pd
import pytest

SCORES_ONLY = ("--select", "+seg_rfm_customers")
TOTALS = "select count(*), sum(frequency), sum(monetary), max(as_of_date) from seg_rfm_customers"
INVOICE = {"customer_id": "CustomerID", "order_id": "InvoiceNo", "order_date": "InvoiceDate"}
RETAIL = INVOICE | {"quantity": "Quantity", "unit_price": "UnitPrice"}
RETAIL_TOTALS = [(4_339, 18_536, Decimal("8310477.054"), date(2011, 12, 9))]
KOREAN = {
    "customer_id": "고객ID",
    "order_id": "거래ID",
    "order_date": "거래날짜",
    "quantity": "수량",
    "unit_price": "평균금액",
}
RETURNS = {
    "customer_id": "cust_id",
    "order_id": "transaction_id",
    "order_date": "tran_date",
    "amount": "total_amt",
}
ELECTRONICS = {"order_date": "Purchase Date", "amount": "Total Price", "status": "Order Status"}


@pytest.mark.parametrize(
    ("name", "columns", "encoding", "totals"),
    [
        (
            "superstore_cp1252",
            {"amount": "Sales"},
            "cp1252",
            (793, 5009, "2297200.8603", "2018-12-30"),
        ),
        (
            "superstore_semicolon_decimal_comma_bom",
            {"amount": "Sales"},
            None,
            (793, 5009, "2297200.8603", "2017-12-30"),
        ),
        ("korean_headers_onlinesales", KOREAN, None, (1468, 26631, "4670794.62", "2019-12-31")),
        ("retail_returns_mixed_dates", RETURNS, None, (5506, 20876, "48579771.37", "2014-02-28")),
        ("online_retail_one_day_float_ids", RETAIL, None, (95, 121, "46342.54", "2010-12-01")),
        (
            "electronics_with_cancelled",
            ELECTRONICS,
            None,
            (9466, 13415, "42629615.57", "2024-09-23"),
        ),
    ],
)
def test_export(warehouse, data, name, columns, encoding, totals):
    orders = {
        "path": str(data / "exports" / f"{name}.csv"),
        "columns": columns,
        "encoding": encoding,
    }
    customers, frequency, monetary, as_of = totals
    assert warehouse.build(*SCORES_ONLY, seg_orders=orders).rows(TOTALS) == [
        (customers, frequency, Decimal(monetary), date.fromisoformat(as_of))
    ]


@pytest.fixture(scope="module")
def retail_path(data):
    return str(data / "online_retail" / "online_retail.parquet")


def test_online_retail(retail):
    assert retail.rows(TOTALS) == RETAIL_TOTALS
    assert retail.rows(
        "select disposition, row_count, amount from seg_reconciliation"
        " where disposition <> 'counted' order by 1"
    ) == [
        ("missing_customer", 135_080, Decimal("1447682.12")),
        ("refund_only", 88, Decimal("-10411.24")),
    ]
    assert retail.value("select count(*) from seg_customers where segment = 'Champions'") == 804


def test_backtest(retail):
    from scipy.stats import binomtest

    backtest = retail.frame("from seg_rfm_backtest").set_index("segment")
    assert set(backtest.as_of_date) == {pd.Timestamp("2011-09-10")}
    assert (backtest.customer_count.sum(), backtest.returning_count.sum()) == (3_370, 1_921)
    champions = backtest.loc["Champions"]
    assert (champions.customer_count, champions.returning_count) == (581, 527)
    assert champions.lift == pytest.approx((527 / 581) / (1_921 / 3_370))
    interval = binomtest(527, 581).proportion_ci(method="wilson")
    assert (champions.return_rate_low, champions.return_rate_high) == pytest.approx(interval)


def test_kmeans_finds_the_best_customers_and_dbscan_only_frequency(retail):
    name, customer_share, revenue_share = retail.rows(
        "select cluster_name, customer_share, revenue_share from seg_clusters"
        " where algorithm = 'kmeans' order by revenue_share desc"
    )[0]
    assert customer_share < 0.3
    assert revenue_share > 0.6
    assert "frequent buyers" in name
    note = retail.value("select note from seg_cluster_evaluation where algorithm = 'dbscan'")
    assert "split by frequency" in note


def test_invoice_totals_repeated_on_every_line(warehouse, retail_path):
    path = warehouse.folder / "totals.parquet"
    total = "round(sum(Quantity * UnitPrice) over (partition by InvoiceNo), 4) as amount"
    duckdb.sql(f"select *, {total} from '{retail_path}'").write_parquet(str(path))
    orders = {"path": str(path), "columns": INVOICE}
    assert "seg_orders.amount_per" in warehouse.refusal(*SCORES_ONLY, seg_orders=orders)
    warehouse.build(*SCORES_ONLY, seg_orders=orders | {"amount_per": "order"})
    assert warehouse.rows(TOTALS) == RETAIL_TOTALS
