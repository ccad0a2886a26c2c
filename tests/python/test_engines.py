"""Spark and Postgres against DuckDB, on one small made-up shop."""

import io
import json
import os
import re
import socket
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from builds import Warehouse
from postgres import Postgres, assert_equal_rows
from shops import AWKWARD_ORDERS

pytestmark = pytest.mark.engines

AWKWARD = r"it's \n ${env:HOME} `100%`"
ENVIRONMENT = {
    "TZ": "Asia/Tokyo",
    "SEG_SPARK_MASTER": "local[2]",
    "SEG_SPARK_PARTITIONS": "1",
    "SEG_SPARK_DRIVER_MEMORY": "2g",
    # So small a build ends before the optimising compiler has paid for itself.
    "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC",
}


class SparkWarehouse(Warehouse):
    @property
    def database(self):
        return self.folder / "warehouse.spark"

    def start(self, *flags, **settings):
        return super().start("--target", "spark", *flags, environment=ENVIRONMENT, **settings)

    def stored_fits(self):
        return pq.read_table(self.database / "tables/main_seg_internal.db/int_seg__fits")


def write(path, **columns):
    pq.write_table(pa.table(columns), path)
    return str(path)


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("input")
    random = np.random.default_rng(0)
    order = random.integers(0, 700, 900)
    buyers = np.array([f"c{number}" for number in range(200)] + ["guest", " 7.0", AWKWARD])
    start = datetime(2023, 1, 1, tzinfo=UTC)
    orders = {
        "Customer ID": random.choice(buyers, 700)[order],
        "order_id": order,
        "order_date": [start + timedelta(hours=13 * int(number)) for number in order],
        "amount": random.lognormal(3, 1, 900).round(2) * random.choice([1] * 19 + [-1], 900),
        "status": random.choice(["paid"] * 8 + ["Refunded", AWKWARD], 700)[order],
        AWKWARD: random.choice(["north", "south", None], 900),
        "item": np.resize(["mug", "Pan", "pot", AWKWARD, None, "mug", "Pan"], 900),
    }
    # Text for the SQL to type, as a loader that guesses nothing leaves it.
    cases = pd.read_csv(io.StringIO(AWKWARD_ORDERS), dtype=str)
    cases = cases.rename(columns={"customer_id": "Customer ID", "Financial Status": "status"})
    orders = pd.concat(
        [
            pd.DataFrame(orders).astype({"order_id": str}),
            cases.assign(
                order_id="case " + cases.pop("order-id"),
                order_date=pd.to_datetime(cases.order_date + " 12:00Z"),
                amount=cases.amount.astype(float),
            ),
        ]
    )
    orders.to_parquet(path := folder / "orders [1].parquet", index=False)
    people = {
        "customer_id": buyers[:200],
        "NumVisits": [str(count) for count in random.poisson(4, 199)] + ["NA"],
        "income": random.lognormal(10, 1, 200),
        "constant": [1] * 200,
        AWKWARD: random.choice(["basic", AWKWARD], 200),
    }
    return {
        "seg_orders": {
            "path": str(path),
            "columns": {"product": "item"},
            "attributes": [AWKWARD, "weight"],
            "amount_per": "row",
        },
        "seg_customer_table": {
            "path": write(
                folder / "contacts.parquet",
                customer_id=[*buyers[:200], "prospect"],
                same_as=["c1", "c2", None, "c4", *[None] * 197],
                can_contact=np.arange(201) % 9 > 0,
                market=np.resize(["North", "north", "North", None, "north"], 201),
            ),
            "attributes": ["market"],
        },
        "seg_erased": {"path": write(folder / "erased.parquet", customer_id=["c3"])},
        "seg_score_by": "market",
        "seg_excluded_statuses": ["refunded", "cancelled", "wc-failed", AWKWARD],
        "seg_time_zone": "America/Sao_Paulo",
        "seg_history": {"count": 3},
        "seg_campaigns": {"everyone": {}},
        "seg_clusterings": {
            "rfm": {},
            "people": {
                "path": write(folder / "people.parquet", **people),
                "features": ["NumVisits", "income", AWKWARD],
                "describe": ["constant"],
                "pca": 2,
                "names": {1: AWKWARD},
                "algorithms": {
                    "kmedoids": None,
                    "gaussian_mixture": {"k": 3},
                    "agglomerative": None,
                },
            },
        },
    }


def build(warehouse, settings):
    # The data tests would add a third to the time, and equal tables pass the same tests.
    flags = ("--exclude-resource-type", "test", "--exclude-resource-type", "unit_test")
    return warehouse.build(*flags, seg_export_path=str(warehouse.folder / "export"), **settings)


@pytest.fixture(scope="module")
def on_spark(settings, tmp_path_factory):
    return build(SparkWarehouse(tmp_path_factory.mktemp("spark")), settings)


def numbered_lists(text):
    def number(pairs):
        return {
            key: dict(enumerate(each)) if isinstance(each, list) else each for key, each in pairs
        }

    return json.loads(text, object_pairs_hook=number)


def comparable(path):
    """A published table's types, and its rows in an order that rounding cannot change."""
    table = duckdb.read_parquet(str(path))
    frame = table.df().drop(columns=["built_at", "build_id", "settings"], errors="ignore")
    if "parameters" in frame:
        parameters = pd.json_normalize(list(frame.pop("parameters").map(numbered_lists)))
        frame = frame.join(parameters.add_prefix("parameters."))
    if "rule" in frame:
        # Each engine has its own way of quoting.
        frame["rule"] = frame.rule.str.replace(r"[\"'`\\]", "", regex=True)
    if "coordinates" in frame:
        frame = frame.join(frame.pop("coordinates").apply(pd.Series))
    keys = list(frame.select_dtypes(exclude="float").columns)
    types = dict(zip(table.columns, map(str, table.types), strict=True))
    return types, frame.sort_values(keys, ignore_index=True)


@pytest.fixture(scope="module")
def on_duckdb(settings, tmp_path_factory):
    return build(Warehouse(tmp_path_factory.mktemp("duckdb")), settings)


def test_postgres_equals_duckdb(on_duckdb, settings, tmp_path):
    postgres = Postgres(tmp_path)
    sql_half = settings | {"seg_clusterings": None}
    for name in ("seg_orders", "seg_customer_table", "seg_erased"):
        postgres.load(name, pd.read_parquet(settings[name]["path"]))
        sql_half[name] = settings[name] | {"path": None, "table": f"public.{name}"}
    postgres.build("--empty", **sql_half).build(**sql_half)
    tables = postgres.frame("select tablename from pg_tables where schemaname = 'main'").tablename
    assert "seg_customers" in set(tables)
    assert not [table for table in tables if "cluster" in table]
    # Without a forecast the draw differs, and one night makes no feed: see test_campaigns_engines.
    for table in {name for name in tables if not re.search("build|campaign|changes", name)}:
        assert_equal_rows(postgres, on_duckdb, table)
    assert postgres.value("select count(cluster_id) from main.seg_customers") == 0

    postgres.load("others", pd.DataFrame({"customer_id": ["x", "y"]}))
    others = {"seg_erased": {"table": "public.others"}}
    assert "is replaced: c4." in postgres.refusal(**sql_half | others)
    output = postgres.refusal(**settings)
    assert output.count("Postgres runs no Python models") == 1


def test_spark_equals_duckdb(on_spark, on_duckdb):
    ours, theirs = on_spark.folder / "export", on_duckdb.folder / "export"
    names = sorted(path.name for path in theirs.iterdir() if path.is_file())
    assert sorted(path.name for path in ours.iterdir() if path.is_file()) == names
    for name in names:
        (types, rows), (wanted_types, wanted) = comparable(ours / name), comparable(theirs / name)
        assert types == wanted_types, name
        assert len(wanted) or name == "seg_segment_changes.parquet", name
        pd.testing.assert_frame_equal(rows, wanted, rtol=1e-9, atol=1e-9, obj=name)


def test_stored_fits_outlast_the_session_and_a_failed_full_refresh(on_spark, settings):
    before = on_spark.stored_fits()
    changed = settings | {"seg_clusterings": {"rfm": {"refit": False, "scale": False}}}
    models = "+int_seg__fits"
    output = on_spark.refusal("--full-refresh", "--select", models, command="run", **changed)
    assert "its model was fitted with scale true" in output
    assert len(before) == 6
    assert on_spark.stored_fits() == before


def test_spark_keeps_erased_orders_from_coming_back(on_spark, settings, tmp_path):
    pd.DataFrame({"customer_id": ["x", "y"]}).to_parquet(path := tmp_path / "others.parquet")
    others = settings | {"seg_erased": {"path": str(path)}}
    output = on_spark.refusal("--select", "+stg_seg__orders", command="run", **others)
    assert "is replaced: c4." in output


def test_a_connect_server_must_answer_and_keep_its_catalog(warehouse):
    def refusal():
        environment = {"SEG_SPARK_MASTER": f"sc://127.0.0.1:{port}/;user_id=secret"}
        return warehouse.refusal("--target", "spark", environment=environment)

    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        output = refusal()
    assert f"No Spark Connect server answers at 127.0.0.1:{port}" in output
    assert "secret" not in output

    home = pytest.importorskip("pyspark").__path__[0]
    with subprocess.Popen(
        [
            f"{home}/bin/spark-submit",
            "--class=org.apache.spark.sql.connect.service.SparkConnectServer",
            "--master=local[1]",
            "--conf=spark.ui.enabled=false",
            "--conf=spark.connect.grpc.binding.address=127.0.0.1",
            f"--conf=spark.connect.grpc.binding.port={port}",
        ],
        cwd=warehouse.folder,
        env=os.environ
        | ENVIRONMENT
        | {"SPARK_HOME": home, "SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable},
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            assert any("Spark Connect server started" in line for line in server.stderr)
            assert "catalogImplementation=hive" in refusal()
        finally:
            server.kill()


def test_stock_dbt_spark_is_refused(warehouse):
    stock = {"type": "spark", "method": "session", "host": "localhost", "schema": "main"}
    profile = {"segmentation": {"target": "stock", "outputs": {"stock": stock}}}
    (warehouse.folder / "profiles.yml").write_text(json.dumps(profile))
    output = warehouse.refusal("--profiles-dir", str(warehouse.folder), command="parse")
    assert "set type: seg_spark in your profile" in output
