"""Parquet copies, and builds that fail, die or collide."""

import time

import duckdb
import pytest

from builds import PROJECT, RFM_ONLY, Warehouse, write_csv
from dbt_segmentation.engines.duckdb import DuckDB
from dbt_segmentation.errors import InputError
from dbt_segmentation.steps.export import publish

TABLES = {path.stem for path in (PROJECT / "models").glob("*/seg_*.sql")}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.parquet")}


def wait_for(text, warehouse, process):
    while not (warehouse.console.exists() and text in warehouse.console.read_text()):
        assert process.is_alive()
        time.sleep(0.005)


def test_only_a_whole_build_publishes_and_a_killed_one_needs_no_clean_up(warehouse):
    folder = warehouse.folder / "it's" / "out"
    settings = {"seg_export_path": str(folder), "seg_demo_customers": 300, "seg_forecast": False}
    warehouse.build(**settings)
    published = contents(folder)
    assert set(published) == {f"{table}.parquet" for table in TABLES}

    warehouse.build("--select", "seg_customers+", **settings)
    warehouse.build("--empty", **settings)
    warehouse.refusal(seg_clusterings={"rfm": {"features": ["absent"]}}, **settings)
    assert contents(folder) == published

    for moment in ("fitting dbscan", "model main_seg_internal.int_seg__published_files"):
        warehouse.console.unlink()
        process = warehouse.start(**settings)
        wait_for(moment, warehouse, process)
        process.kill()
        process.join()
        assert warehouse.value("select count(model) from main_seg_internal.int_seg__fits") == 3
        assert all(
            duckdb.read_parquet(str(path)).fetchall() is not None
            for path in folder.glob("*.parquet")
        )

    # The next build waits for a reader that holds the database.
    (warehouse.folder / "second").mkdir()
    second = Warehouse(warehouse.folder / "second")
    shared = {"SEG_DATABASE": str(warehouse.database)}
    with duckdb.connect(warehouse.database, read_only=True):
        process = second.start(environment=shared, **settings | {"seg_demo_customers": 400})
        wait_for("Concurrency", second, process)
        time.sleep(1)
    process.join()
    assert process.exitcode == 0
    assert {path.name for path in folder.iterdir()} == set(published)
    customers = duckdb.read_parquet(str(folder / "seg_customers.parquet"))
    assert len(customers) == warehouse.value("select count(*) from seg_customers") > 300


def test_a_full_disk_replaces_no_file(tmp_path, monkeypatch):
    session = duckdb.connect()
    session.execute("create table a as select 1 as n; create table b (campaign text)")
    plan = session.sql(
        f"select *, '{tmp_path}' as folder, true as is_whole_build"
        " from (values (1, 'a', 'a'), (2, 'seg_campaign_results', 'b'))"
        " as t(place, table_name, relation_name)"
    )
    publish(session, plan, print)
    before = contents(tmp_path)
    session.execute("update a set n = 2")
    write = DuckDB.write_parquet

    def fill_up(engine, name, path):
        write(engine, name, path)
        if name == "b":
            raise OSError("No space left on device")

    monkeypatch.setattr(DuckDB, "write_parquet", fill_up)
    with pytest.raises(InputError, match="No space left on device"):
        publish(session, plan, print)
    assert contents(tmp_path) == before
    assert len(list(tmp_path.iterdir())) == 2


def test_uncounted_money_warns_with_its_figures(warehouse):
    """The money from before the lookback and after the as-of date is left out on purpose."""
    rows = [("a", "2024-01-01", 60, "paid"), ("b", "2024-02-01", 40, "failed")]
    rows += [("c", "2020-01-01", 500, "paid"), ("d", "2024-03-01", 700, "paid")]
    dates = {"seg_as_of_date": "2024-02-15", "seg_lookback_days": 365}
    path = write_csv(warehouse.folder / "orders.csv", "customer_id,order_date,amount,status", rows)
    output = warehouse.refusal(*RFM_ONLY, "--warn-error", seg_orders={"path": path}, **dates)
    assert "money is left out: 40.00 of 100.00. seg_reconciliation says why" in output
