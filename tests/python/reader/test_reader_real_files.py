"""Public files, as people saved them. The expected figures were computed with pandas."""

from datetime import date
from decimal import Decimal

import duckdb
import pytest

from dbt_segmentation.reader import Column, Kind, Source, read, read_file, read_orders


def mapped(customer_id, order_id, order_date, **rest):
    given = {"customer_id": customer_id, "order_id": order_id, "order_date": order_date} | rest
    return {ours: theirs for ours, theirs in given.items() if theirs}


RETAIL = mapped(
    "CustomerID", "InvoiceNo", "InvoiceDate", quantity="Quantity", unit_price="UnitPrice"
)
SUPERSTORE = mapped("Customer ID", "Order ID", "Order Date", amount="Sales")
KOREAN = mapped("고객ID", "거래ID", "거래날짜", quantity="수량", unit_price="평균금액")
RETURNS = mapped("cust_id", "transaction_id", "tran_date", amount="total_amt")
ELECTRONICS = mapped(None, None, "Purchase Date", amount="Total Price", status="Order Status")

RFM_TOTALS = """
    with customers as (
        select
            count(distinct coalesce(order_id, ordered_at::date::text))
                filter (amount >= 0) as orders,
            sum(amount) as monetary,
            max(ordered_at)::date as last_date
        from order_rows
        where customer_id is not null and status is distinct from 'Cancelled'
        group by customer_id
    )
    select count(*), sum(orders), sum(monetary), max(last_date) from customers where orders > 0
"""


@pytest.mark.parametrize(
    ("name", "mapping", "customers", "orders", "money", "as_of"),
    [
        ("online_retail.parquet", RETAIL, 4339, 18536, "8310477.054", "2011-12-09"),
        ("superstore_cp1252.csv", SUPERSTORE, 793, 5009, "2297200.8603", "2018-12-30"),
        ("superstore_semicolon_*.csv", SUPERSTORE, 793, 5009, "2297200.8603", "2017-12-30"),
        ("korean_headers_onlinesales.csv", KOREAN, 1468, 26631, "4670794.62", "2019-12-31"),
        ("retail_returns_mixed_dates.csv", RETURNS, 5506, 20876, "48579771.37", "2014-02-28"),
        ("online_retail_one_day_float_ids.csv", RETAIL, 95, 121, "46342.54", "2010-12-01"),
        ("electronics_with_cancelled.csv", ELECTRONICS, 9466, 13415, "42629615.57", "2024-09-23"),
    ],
)
def test_order_files_need_only_their_mapping(data, name, mapping, customers, orders, money, as_of):
    source = Source(path=str(data / "*" / name), encoding="cp1252" if "1252" in name else None)
    rows = read_orders(duckdb.connect(), source, mapping, [])
    assert rows.query("order_rows", RFM_TOTALS).fetchall() == [
        (customers, orders, Decimal(money), date.fromisoformat(as_of))
    ]


@pytest.mark.parametrize(
    ("name", "column", "measure", "expected"),
    [
        ("geolocation", "geolocation_lat", "count(*), count(distinct row_hash)", (1000163, 738332)),
        ("orders", "order_id", "sum(len(split(nullif(empty_columns, ''), chr(31))))", (4908,)),
        ("products", "product_id", "sum(len(split(nullif(empty_columns, ''), chr(31))))", (2448,)),
    ],
)
def test_olist_profile(data, name, column, measure, expected):
    source = Source(path=str(data / "olist" / f"olist_{name}_dataset.csv"))
    rows = read(duckdb.connect(), source, [Column("value", column, Kind.TEXT)], profile=True)
    assert rows.aggregate(measure).fetchall() == [expected]


def test_the_three_personality_files_agree(data):
    session = duckdb.connect()
    clean, *resaved = (
        read_file(session, data / "personality" / f"{name}.csv", ids=["id"], dates=["dt_customer"])
        .select("id, income, dt_customer::date")
        .order("id")
        .fetchall()
        for name in ("marketing_campaign", "dollar_income_us_dates", "semicolon_excel_d_m_yyyy")
    )
    assert len(clean) == 2240
    assert ("5524", 58138.0, date(2012, 9, 4)) in clean
    assert resaved == [clean, clean]
