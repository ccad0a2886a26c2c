"""Refunds, cancellations, statuses, guests and totals as shop platforms write them. All made up."""

import csv
import io
import re
from decimal import Decimal

import pytest
import yaml

from builds import LEDGER_ONLY, Warehouse
from shops import AWKWARD_ORDERS, AWKWARD_RESULTS


def orders(warehouse, text, **keys):
    (path := warehouse.folder / "orders.csv").write_text(text)
    return {"path": str(path), **keys}


def customers(warehouse):
    rows = warehouse.rows("select customer_id, frequency, monetary from seg_rfm_customers")
    return {name: (frequency, monetary) for name, frequency, monetary in rows}


def line_to_paste(output):
    return yaml.safe_load(re.search(r"seg_\w+: \[.*\]", output)[0])


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    warehouse = Warehouse(tmp_path_factory.mktemp("money"))
    given = orders(warehouse, AWKWARD_ORDERS, attributes=["item", "weight"], amount_per="row")
    return warehouse.build("--select", "+tag:seg_rfm", seg_orders=given)


@pytest.mark.parametrize("customer", AWKWARD_RESULTS)
def test_orders_and_money(shop, customer):
    assert customers(shop).get(customer) == AWKWARD_RESULTS[customer]


def test_every_row_and_cent_is_in_the_ledger(shop):
    rows = list(csv.DictReader(io.StringIO(AWKWARD_ORDERS)))
    assert shop.rows(
        "select sum(row_count), sum(amount + refunded_amount) from seg_reconciliation"
    ) == [(len(rows), sum(int(row["amount"]) for row in rows))]
    assert shop.value("select sum(refunded_amount) from seg_reconciliation") == 40 + 480 + 25 + 70
    assert shop.rows(
        "select row_count, amount from seg_reconciliation where disposition = 'missing_customer'"
    ) == [(4, 503)]


def test_the_build_says_which_columns_it_took(shop):
    assert '"order-id" as order_id, "Financial Status" as status' in shop.output
    assert "Fulfillment" not in shop.output
    assert "order_count" not in shop.output


def test_a_rare_unknown_status_counts_with_a_warning(shop):
    assert "closed (rows: 1, money: 7.00). They count for now" in shop.output


def test_an_attribute_that_differs_between_lines_is_mixed(shop):
    query = (
        "select item, weight from seg_order_facts where customer_id = 'basket' order by order_id"
    )
    assert shop.rows(query) == [("(mixed)", "2"), ("mug", "(mixed)")]


def test_a_return_may_negate_quantity_and_price(warehouse):
    text = """order_id,customer_id,order_date,quantity,unit_price
1,a,2024-01-10,2,50.00
1,a,2024-01-15,-2,-50.00
2,b,2024-01-15,3,10.00
3,b,2024-01-15,-1,10.00
4,b,2024-01-15,1,-5.00
5,c,2024-01-15,3000,0.33333
6,c,2024-01-15,0.5,
"""
    warehouse.build(*LEDGER_ONLY, seg_orders=orders(warehouse, text))
    assert customers(warehouse) == {"a": (1, 0), "b": (1, 15), "c": (1, Decimal("999.99"))}
    assert warehouse.value("select recency_days from seg_rfm_customers where monetary = 0") == 5

    given = orders(warehouse, text + "7,d,2024-01-15,20000000,20000000")
    assert "too large once multiplied" in warehouse.refusal(*LEDGER_ONLY, seg_orders=given)


def test_unknown_statuses_and_guests_each_take_one_edit(warehouse):
    text = "customer_id,order_id,order_date,amount,Order Status\n"
    text += "a,1,2024-03-14,40,bezahlt\na,2,2024-03-15,300,storniert\nb,3,2024-03-16,60,bezahlt\n"
    text += "b,4,2024-03-16,9,pending\nb,5,2024-03-16,8,wc-failed\n"
    text += "".join(f"{id_},g{id_}{n},2024-03-1{n},5,paid\n" for n in range(9) for id_ in (0, -1))
    settings = {"seg_orders": orders(warehouse, text)}

    output = warehouse.refusal(*LEDGER_ONLY, **settings)
    assert "pending (rows: 1, money: 9.00), storniert (rows: 1, money: 300.00)" in output
    settings |= line_to_paste(output)
    settings["seg_excluded_statuses"].remove("bezahlt")

    output = warehouse.refusal(*LEDGER_ONLY, **settings)
    assert "-1, 0" in output
    assert "nobody else more than 3" in output
    warehouse.build(*LEDGER_ONLY, **settings | line_to_paste(output))
    assert customers(warehouse) == {"a": (1, 40), "b": (1, 60)}


@pytest.mark.parametrize(
    ("columns", "cells", "words"),
    [
        ("Order Currency", ["EUR", "JPY"], "more than one currency (EUR, JPY)"),
        ("Amount Refunded", ["130", "0"], "the amounts may be net of it already"),
        ("order-status,Post Status", ["paid,paid"] * 2, 'status: "order-status", "Post Status"'),
    ],
)
def test_columns_picked_up_by_name_can_refuse(warehouse, columns, cells, words):
    text = f"customer_id,order_date,amount,{columns}\n"
    text += f"a,2024-03-14,100,{cells[0]}\nb,2024-03-15,15000,{cells[1]}\n"
    assert words in warehouse.refusal(*LEDGER_ONLY, seg_orders=orders(warehouse, text))


def test_a_table_of_totals(warehouse):
    text = """customer_id,last_order,number_of_orders,revenue,currency_code,status
a,2024-03-20,12,900,EUR,vip
b,2024-03-19,1,40,JPY,new
c,2023-01-15,5,300,EUR,vip
d,2024-01-01,0,0,EUR,new
"""
    columns = {"order_date": "last_order", "amount": "revenue", "currency": False, "status": False}
    warehouse.build(seg_orders=orders(warehouse, text, columns=columns), seg_clusterings={})
    assert customers(warehouse) == {"a": (12, 900), "b": (1, 40), "c": (5, 300)}
    assert "each row holds totals" in warehouse.output
    assert warehouse.value("select count(*) from seg_customers") == 3
    for table in ("seg_rfm_history", "seg_rfm_transitions", "seg_rfm_backtest"):
        assert not warehouse.rows(f"from {table}")


def test_refunds_and_cancellations_follow_the_orders_total(warehouse):
    text = """order_id,customer_id,order_date,amount,Total Refunded,Canceled At
1,a,2024-03-01,100,-30,
1,a,2024-03-01,100,-30,
2,b,2024-03-01,50,,
2,b,2024-03-01,,20,
3,b,2024-03-02,70,,2024-03-03
3,b,2024-03-02,70,,
"""
    no_dates = ["f", "1/1/1900", "01.01.1970 00:00", "1/1/0001 12:00:00 AM", "00/00/0000"]
    no_dates += ["19000101", "30-Dec-1899", "1969-12-31T19:00:00-05:00", "9999-12-31"]
    dates = ["t", "3/16/24", "20240316", "1753000000", "2024-03-16 10:00:00.1900"]
    for number, cell in enumerate(no_dates + dates):
        text += f"c{number},{'kept' if cell in no_dates else 'gone'},2024-03-02,1,,{cell}\n"
    warehouse.build(*LEDGER_ONLY, seg_orders=orders(warehouse, text, amount_per="order"))
    assert customers(warehouse) == {"a": (1, 70), "b": (1, 30), "kept": (9, 9)}


def test_files_that_overlap_are_refused_and_a_split_order_is_not(warehouse):
    header = "order_id,customer_id,order_date,amount,status\n"
    (warehouse.folder / "a.csv").write_text(f"{header}1,a,2024-03-01,5,paid\n2,b,2024-03-02,7,paid")
    (warehouse.folder / "b.csv").write_text(f"{header}1,a,2024-03-01,6,paid\n2,b,2024-03-02,7,void")
    output = warehouse.refusal(*LEDGER_ONLY, seg_orders={"path": str(warehouse.folder / "*.csv")})
    assert 'b.csv overlap: both hold orders such as "2"' in output
