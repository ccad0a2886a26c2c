"""Which rows count, on small made-up files. Each customer stands for one rule."""

from datetime import date
from decimal import Decimal

import pytest

from builds import RFM_ONLY, Warehouse, write_csv

ODD = """it's "odd" {{ x }} \\ 店"""
HEADER = f"customer_id,order_id,order_date,amount,status,Segment,{ODD}"
ROWS = [
    ("refunder", "1", "2024-01-10", "50", "paid"),
    ("refunder", "2", "2024-01-20", "-80", "refunded"),
    ("tenths", "3", "2024-01-10", "0.1", "paid"),
    ("tenths", "4", "2024-01-11", "0.2", "paid"),
    ("whole", "5", "2024-01-10", "0.3", "paid"),
    ("007", "6", "2024-01-10", "7", "paid"),
    ("7", "7", "2024-01-10", "8", "paid"),
    ("A@example.com", "8", "2024-01-10", "10", "paid", "old", "old"),
    ("a@example.com ", "9", "2024-02-10", "11", "paid", "new", "'); drop table x; --"),
    *[
        (id_, f"1{n}", "2024-02-10", "1", "paid")
        for n, id_ in enumerate(["NULL", "guest", "Guest", ""])
    ],
    ("cancels", "20", "2024-01-10", "9", " Cancelled "),
    ("cancels", "21", "2024-01-11", "12", "paid"),
    ("undone", "22", "2024-01-10", "5", "refunded"),
    ("undone", "22", "2024-01-12", "-5", "refunded"),
    ("part refund", "23", "2024-01-10", "40", "paid"),
    ("part refund", "23", "2024-01-12", "-15", "refunded"),
    ("only refund", "24", "2024-01-10", "-3", "paid"),
    ("lines", "25", "2024-01-10", "20", "paid"),
    ("", "25", "", "13", ""),
    ("no ids", "", "2024-01-10 09:00", "1", "paid"),
    ("no ids", "", "2024-01-10 17:00", "2", "paid"),
    ("no ids", "NULL", "2024-01-11", "3", "paid"),
    ("no date", "26", "", "2", "paid"),
    ("no amount", "27", "2024-01-10", "", "paid"),
    ("future", "28", "2099-01-01", "4", "paid"),
    ("zoned", "29", "2024-03-01T01:30:00Z", "6", "paid"),
]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    warehouse = Warehouse(tmp_path_factory.mktemp("rules"))
    rows = [(*row, "", "")[:7] for row in ROWS]
    path = write_csv(warehouse.folder / "it's {{ a }} [1] 店.csv", HEADER, rows)
    return warehouse.build(
        seg_orders={"path": path, "attributes": ["Segment", ODD]},
        seg_time_zone="America/Sao_Paulo",
        seg_clusterings={
            "rfm": {},
            ODD: {"describe": ["rfm_score", "last_order_date"], "algorithms": {"kmeans": {"k": 2}}},
        },
        environment={"TZ": "Asia/Tokyo"},
    )


def test_frequency_and_money(shop):
    rows = shop.rows("select customer_id, frequency, monetary from seg_customers")
    assert {id_: (frequency, float(monetary)) for id_, frequency, monetary in rows} == {
        "refunder": (1, -30), "tenths": (2, 0.3), "whole": (1, 0.3), "007": (1, 7), "7": (1, 8),
        "a@example.com": (2, 21), "cancels": (1, 12), "part refund": (1, 25), "lines": (1, 33),
        "no ids": (2, 6), "zoned": (1, 6),
    }  # fmt: skip


def test_every_row_has_its_disposition(shop):
    counts = dict(
        shop.rows("select disposition, sum(row_count) from seg_reconciliation group by 1")
    )
    assert counts == {
        "counted": 18, "missing_customer": 4, "missing_date": 1, "missing_amount": 1,
        "excluded_status": 3, "after_as_of_date": 1, "refund_only": 1,
    }  # fmt: skip
    assert (
        sum(counts.values()) == len(ROWS) == shop.value("select row_count from seg_input_profile")
    )


def test_the_as_of_date_is_in_the_shops_zone_and_ignores_the_future(shop):
    assert shop.value("select as_of_date from seg_build") == date(2024, 2, 29)


def test_equal_money_scores_equally(shop):
    query = (
        "select distinct monetary_score from seg_customers where customer_id in ('tenths', 'whole')"
    )
    assert len(shop.rows(query)) == 1


def test_negative_money_has_finite_coordinates(shop):
    assert shop.value("select bool_and(isfinite(x + y + z)) from seg_cluster_points")


def test_described_codes_and_dates_are_text(shop):
    texts = shop.frame("from seg_features where is_text").feature
    assert set(texts) == {"segment", "rfm_score", "last_order_date"}


def test_names_and_values_stay_text(shop):
    customer = shop.frame("from seg_customers where customer_id = 'a@example.com'").iloc[0]
    assert (customer["order_Segment"], customer[ODD]) == ("new", "'); drop table x; --")
    assert set(shop.frame("from seg_clusters").clustering) == {"rfm", ODD}
    assert not shop.rows(
        "from duckdb_columns() where schema_name = 'main' and not internal and comment is null"
    )


def test_a_line_item_export_with_totals_on_first_lines(warehouse):
    rows = []
    for order in range(6):
        first = (
            f"#{order}",
            f"Buyer{order % 2}@Example.com",
            "paid",
            f"2024-03-0{order + 1} 10:00:00 -0500",
        )
        rows += [
            (*first, "100.50", "Lyon"),
            (f"#{order}", first[1], "", "", "", ""),
            (f"#{order}", "", "", "", "0", ""),
        ]
    path = write_csv(
        warehouse.folder / "export.csv", "Name,Email,Financial Status,Created at,Total,City", rows
    )
    columns = {
        "order_id": "Name",
        "customer_id": "Email",
        "status": "Financial Status",
        "order_date": "Created at",
        "amount": "Total",
    }
    orders = {"path": path, "columns": columns, "attributes": ["City"]}
    assert "seg_orders.amount_per" in warehouse.refusal(*RFM_ONLY, seg_orders=orders)

    warehouse.build(*RFM_ONLY, seg_orders=orders | {"amount_per": "order"})
    assert warehouse.rows(
        "select customer_id, frequency, monetary from seg_rfm_customers order by 1"
    ) == [(f"buyer{n}@example.com", 3, Decimal("301.5")) for n in (0, 1)]
    assert warehouse.rows("select distinct City from seg_order_facts") == [("Lyon",)]
    assert warehouse.rows(
        "select sum(row_count), sum(amount) from seg_reconciliation"
        " where disposition = 'order_line'"
    ) == [(12, 0)]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([("2024-01-01", "€100", "", ""), ("2024-01-02", "¥100", "", "")], ["€", "¥"]),
        ([("2024-01-01", "1", "usd", ""), ("2024-01-02", "1", "EUR", "")], ["EUR, USD"]),
        ([("03/04/2024", "1", "", ""), ("05/06/2024", "1", "", "")], ["seg_orders.date_format"]),
        (
            [("2024-01-01", "1", "", "failed"), ("", "1", "", "")],
            ["excluded_status 1, missing_date 1"],
        ),
    ],
)
def test_refusals_name_the_cause(warehouse, rows, words):
    header = "customer_id,order_date,amount,currency,status"
    path = write_csv(warehouse.folder / "orders.csv", header, [("a", *row) for row in rows])
    output = warehouse.refusal(*RFM_ONLY, seg_orders={"path": path})
    assert all(word in output for word in words)
    assert "Completed with 1 error" in output
    assert not warehouse.rows("from duckdb_tables() where schema_name = 'main'")


def test_order_totals_keep_later_refunds_and_further_lines_attributes(warehouse):
    rows = [
        ("a", "1", "2024-03-05", 100, ""),
        ("a", "1", "2024-03-05", "", "SAVE10"),
        ("a", "1", "2024-03-07", -10, ""),
        ("a", "1", "2024-03-07", -10, ""),
        ("a", "1", "2024-03-20", -10, ""),
    ]
    header = "customer_id,order_id,order_date,amount,coupon"
    path = write_csv(warehouse.folder / "orders.csv", header, rows)
    orders = {"path": path, "amount_per": "order", "attributes": ["coupon"]}
    warehouse.build("--select", "+seg_order_facts", seg_orders=orders)
    assert warehouse.rows("select amount, line_count, coupon from seg_order_facts") == [
        (80, 5, "SAVE10")
    ]


def test_one_customer_from_a_warehouse_table(warehouse):
    warehouse.rows(
        "create table sales as select 17850.0::double as customer_id,"
        " date '2024-01-01' as order_date, 5 as amount"
    )
    warehouse.build(seg_orders={"table": "main.sales"})
    assert warehouse.rows("select customer_id, rfm_score, cluster_id from seg_customers") == [
        ("17850", "511", None)
    ]
    assert warehouse.rows("select distinct cluster_count, note from seg_cluster_evaluation") == [
        (0, "Nothing to cluster: there is only one row.")
    ]
