"""Small made-up Olist tables that trip the usual joins."""

import pytest

from builds import RFM_ONLY, write_csv

TABLES = {
    "olist_customers_dataset": (
        "customer_id,customer_unique_id,customer_city",
        [("c1", "split", "recife"), ("c2", "twice", "natal"), ("c3", "twice", "belem"),
         ("c4", "cancelled", "natal"), ("c5", "cancelled", "natal"), ("c6", "unpaid", "natal")],
    ),
    "olist_orders_dataset": (
        "order_id,customer_id,order_status,order_purchase_timestamp",
        [("o1", "c1", "delivered", "2018-01-01 10:00:00"),
         ("o2", "c2", "delivered", "2018-01-02 10:00:00"),
         ("o3", "c3", "delivered", "2018-01-02 18:00:00"),
         ("o4", "c4", "canceled", "2018-01-03 10:00:00"),
         ("o5", "c5", "delivered", "2018-01-03 10:00:00"),
         ("o6", "c6", "delivered", "2018-01-04 10:00:00"),
         ("o7", "unknown", "delivered", "2018-01-04 10:00:00")],
    ),
    "olist_order_payments_dataset": (
        "order_id,payment_sequential,payment_type,payment_value",
        [("o1", 1, "boleto", 60), ("o1", 2, "voucher", 40), ("o1", 2, "voucher", 40),
         ("o2", 1, "boleto", 10), ("o3", 1, "boleto", 20), ("o4", 1, "boleto", 500),
         ("o5", 1, "boleto", 5), ("o7", 1, "boleto", 7)],
    ),
    "olist_order_items_dataset": (
        "order_id,order_item_id,product_id,seller_id,price",
        [("o1", 1, "p1", "s1", 20), ("o1", 2, "p2", "s1", 50), ("o1", 3, "p1", "s1", 20)],
    ),
    "olist_order_reviews_dataset": (
        "review_id,order_id,review_score,review_creation_date",
        [("r1", "o1", 1, "2018-01-05"), ("r2", "o1", 4, "2018-01-09")],
    ),
    "olist_products_dataset": ("product_id,product_category_name", [("p1", "a"), ("p2", "b")]),
}  # fmt: skip
CUSTOMERS = "select customer_id, frequency, monetary from seg_rfm_customers order by 1"
EXPECTED = [("cancelled", 1, 5), ("split", 1, 100), ("twice", 2, 30), ("unpaid", 1, 0)]


@pytest.fixture
def folder(tmp_path):
    for name, (header, rows) in TABLES.items():
        write_csv(tmp_path / f"{name}.csv", header, rows)
    return tmp_path


def test_joins_neither_lose_nor_multiply_and_bad_input_replaces_nothing(warehouse, folder):
    olist = {"path": str(folder)}
    warehouse.build(seg_olist=olist)
    assert warehouse.rows(CUSTOMERS) == EXPECTED
    attributes = "select customer_city, product_category, payment_type, review_score"
    assert warehouse.rows(
        f"{attributes} from seg_customers where customer_id in ('split', 'twice') order by monetary"
    ) == [("belem", None, "boleto", None), ("recife", "b", "boleto", 4)]
    assert (
        warehouse.value("select amount from seg_reconciliation where disposition like 'miss%'") == 7
    )

    payments = folder / "olist_order_payments_dataset.csv"
    payments.write_text(payments.read_text() + "o2,1,boleto,99\n")
    assert "one order_id and payment_sequential, such as o2" in warehouse.refusal(seg_olist=olist)
    payments.unlink()
    assert "has no olist_order_payments_dataset" in warehouse.refusal(seg_olist=olist)
    assert "SEG_DATABASE" in warehouse.refusal()
    assert warehouse.rows(CUSTOMERS) == EXPECTED


def test_tables_in_a_schema(warehouse, folder):
    warehouse.rows('create schema "raw data"')
    for name in TABLES:
        warehouse.rows(f"""create table "raw data".{name} as from '{folder / name}.csv'""")
    warehouse.build(*RFM_ONLY, seg_olist={"schema": "raw data"})
    assert warehouse.rows(CUSTOMERS) == EXPECTED
