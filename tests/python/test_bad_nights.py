"""Short exports, stray dates, misspelt settings and partial runs must not replace good tables."""

from datetime import date

import pandas as pd
import pytest

from builds import LEDGER_ONLY, RFM_ONLY, Warehouse
from shops import RETAIL_COLUMNS, random_orders

SCORES = "from seg_rfm_customers order by customer_id"


@pytest.fixture
def shop(tmp_path):
    """A young shop after a whole build, and its settings."""
    random_orders(400, days=50).to_csv(path := tmp_path / "orders.csv", index=False)
    settings = {"seg_orders": {"path": str(path)}, "seg_clusterings": {}, "seg_forecast": False}
    return Warehouse(tmp_path).build("--warn-error", **settings), settings


def test_orders_that_end_sooner_are_pointed_out_and_no_campaign_is_drawn_from_them(shop):
    warehouse, settings = shop
    whole = pd.read_csv(path := settings["seg_orders"]["path"]).sort_values("order_date")
    whole[:310].to_csv(path, index=False)
    cut, last = whole.order_date.iloc[[309, -1]]

    output = warehouse.refusal(**settings, seg_campaigns={"all": {}})
    assert (
        f"WARNING: The orders end on {cut}, and those of the last build ended on {last}" in output
    )
    assert f"seg_campaigns.all is not drawn, since the orders end on {cut}" in output
    assert not warehouse.rows("from seg_campaign_members")


def test_an_inputs_size_outlasts_a_night_without_its_setting(warehouse):
    warehouse.rows("""
        create table people as select 'c' || n as customer_id from range(200) as numbers(n);
        create table sales as select *, date '2024-01-01' as order_date, 5 as amount from people
    """)
    gate = ("--select", "+int_seg__accepted_input")
    settings = {"seg_orders": {"table": "sales"}, "seg_clusterings": {}, "seg_forecast": False}
    with_people = settings | {"seg_customer_table": {"table": "people"}}
    warehouse.build(*gate, **with_people).build(*gate, **settings)
    warehouse.rows("delete from people where customer_id <> 'c1'")
    assert "had 200 rows in the last build and has 1 now" in warehouse.refusal(*gate, **with_people)


def test_a_short_or_absent_export_replaces_nothing_until_it_is_accepted(shop):
    warehouse, settings = shop
    before = warehouse.rows(SCORES)
    whole = pd.read_csv(path := settings["seg_orders"]["path"])

    whole[:299].to_csv(path, index=False)
    output = warehouse.refusal(**settings)
    assert "had 400 rows in the last build and has 299 now" in output
    assert "seg_accept_smaller_input: 299" in output
    assert "would mix two builds" in warehouse.refusal("--select", "tag:seg_rfm", **settings)
    assert "has 299 now" in warehouse.refusal(
        "--full-refresh", seg_accept_smaller_input=7, **settings
    )

    people = {"people": {"path": path, "id": "order_id", "features": ["amount"]}}
    assert "had 400 rows in the last build and has 0 now" in warehouse.refusal(
        seg_clusterings=people
    )
    assert warehouse.rows(SCORES) == before

    warehouse.build(*RFM_ONLY, "--empty", **settings)
    assert "has 299 now" in warehouse.refusal(*RFM_ONLY, **settings)
    warehouse.build(*RFM_ONLY, seg_accept_smaller_input=299, **settings)
    assert warehouse.value("select sum(row_count) from seg_reconciliation") == 299

    whole[:50].to_csv(other := warehouse.folder / "other.csv", index=False)
    warehouse.build(*RFM_ONLY, **settings | {"seg_orders": {"path": str(other)}})


def test_a_partial_run_needs_the_settings_of_what_it_reads(shop):
    warehouse, settings = shop
    before = warehouse.rows(SCORES)
    part = ("--select", "seg_rfm_customers+")
    output = warehouse.refusal(*part, seg_as_of_date="2023-02-01", **settings)
    assert "was built under other settings" in output
    assert "--select +tag:segmentation" in output
    gap = ("--select", "stg_seg__orders seg_rfm_customers")
    assert "older than its input" in warehouse.refusal(*gap, **settings)
    assert warehouse.build(*part, **settings).rows(SCORES) == before


def test_mending_the_source_does_not_let_a_retry_accept_the_refused_rows(warehouse):
    settings = {"seg_orders": {"table": "sales"}, "seg_clusterings": {}}
    fill = """create or replace table sales as
        select range as customer_id, current_date - 9 as order_date, 1 as amount from range({})"""
    warehouse.rows(fill.format(200))
    warehouse.build(*LEDGER_ONLY, **settings).rows(fill.format(20))
    warehouse.refusal(*LEDGER_ONLY, **settings)
    warehouse.rows(fill.format(200))
    assert "input that was not accepted" in warehouse.refusal(command="retry", **settings)
    assert warehouse.value("select count(*) from seg_rfm_customers") == 200


def test_the_first_build_after_0_1_1_compares_sizes_too(warehouse):
    warehouse.rows("""
        create schema main_seg_internal;
        create table main_seg_internal.int_seg__accepted_input as select false as is_demo;
        create table seg_reconciliation as select 500 as row_count;
        create table seg_build as select '{"seg_orders": {"table": "sales"}}' as settings;
        create table sales as select 1 as customer_id, current_date - 9 as order_date, 1 as amount
    """)
    assert "had 500 rows" in warehouse.refusal(*LEDGER_ONLY, seg_orders={"table": "sales"})


def test_dbt_run_on_a_new_database_says_to_build(warehouse):
    assert "Use dbt build" in warehouse.refusal(command="run")


def test_a_stray_date_in_online_retail(warehouse, data):
    retail = pd.read_parquet(data / "online_retail" / "online_retail.parquet")
    stray = retail[:1].assign(InvoiceNo="stray", InvoiceDate=pd.Timestamp("2021-12-01"))
    stray["InvoiceDate"] = stray.InvoiceDate.dt.tz_localize(retail.InvoiceDate.dt.tz)
    pd.concat([retail, stray]).to_parquet(path := warehouse.folder / "retail.parquet")
    warehouse.build(*RFM_ONLY, seg_orders={"path": str(path), "columns": RETAIL_COLUMNS})
    assert warehouse.rows(
        "select max(as_of_date), median(recency_days) from seg_rfm_customers"
    ) == [(date(2011, 12, 9), 50)]
    assert "far past the rest or in the future (1)" in warehouse.output


def test_dated_totals_in_a_table_are_refused(warehouse):
    warehouse.rows(
        "create table sales as select *, date '2024-01-01' as order_date"
        " from (values ('a', 5), ('b', 7), ('Grand Total', 12)) as sales(customer_id, amount)"
    )
    assert "add up the other rows" in warehouse.refusal(*RFM_ONLY, seg_orders={"table": "sales"})


def test_a_sum_past_the_limit_names_the_customer(warehouse):
    warehouse.rows(
        "create table sales as select 'whale' as customer_id, date '2024-01-01' as order_date,"
        " 6e13 as amount from range(2)"
    )
    output = warehouse.refusal(*RFM_ONLY, seg_orders={"table": "sales"})
    assert "customer whale add up to 10^14" in output
    assert "Completed with 1 error" in output
