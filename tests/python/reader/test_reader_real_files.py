"""Public files, as people saved them. The expected figures were computed with pandas."""

from datetime import date
from decimal import Decimal

import duckdb
import pytest

from dbt_segmentation.reader import Column, Kind, Source, read_file, read_table


@pytest.mark.parametrize("name", ["superstore_cp1252.csv", "superstore_semicolon_*.csv"])
def test_superstore_as_two_people_saved_it(data, name):
    source = Source(path=str(data / "*" / name), encoding="cp1252" if "1252" in name else None)
    kinds = {"customer_id": Kind.ID, "order_date": Kind.TIMESTAMP, "sales": Kind.MONEY}
    rows = read_table(duckdb.connect(), source, [Column(n, n, kind) for n, kind in kinds.items()])
    measures = 'count(distinct "Customer ID"), sum(Sales), max("Order Date")::date'
    assert rows.aggregate(measures).fetchall() == [
        (793, Decimal("2297200.8603"), date(2018 if "1252" in name else 2017, 12, 30))
    ]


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
