"""Spark against DuckDB, on made-up orders: one whole build, and the reader on its own."""

import json
import os
import socket
import subprocess
import sys
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from builds import Warehouse
from dbt_segmentation.engines import engine_for
from dbt_segmentation.errors import InputError
from dbt_segmentation.reader import Column, Kind, Source

pyspark = pytest.importorskip("pyspark", reason="the spark extra is not installed")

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
    }
    people = {
        "customer_id": buyers[:200],
        "NumVisits": [str(count) for count in random.poisson(4, 199)] + ["NA"],
        "income": random.lognormal(10, 1, 200),
        "constant": [1] * 200,
        AWKWARD: random.choice(["basic", AWKWARD], 200),
    }
    return {
        "seg_orders": {
            "path": write(folder / "orders [1].parquet", **orders),
            "attributes": [AWKWARD],
        },
        "seg_excluded_statuses": ["refunded", AWKWARD],
        "seg_time_zone": "America/Sao_Paulo",
        "seg_history": {"count": 3},
        "seg_clusterings": {
            "rfm": {},
            "people": {
                "path": write(folder / "people.parquet", **people),
                "features": ["NumVisits", "income", AWKWARD],
                "describe": ["constant"],
                "pca": 2,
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


def comparable(path):
    """A published table's types, and its rows in an order that rounding cannot change."""
    table = duckdb.read_parquet(str(path))
    frame = table.df().drop(columns=["built_at", "settings"], errors="ignore")
    if "parameters" in frame:
        parameters = pd.json_normalize(list(frame.pop("parameters").map(json.loads)))
        frame = frame.join(parameters.add_prefix("parameters."))
    if "coordinates" in frame:
        frame = frame.join(frame.pop("coordinates").apply(pd.Series))
    keys = list(frame.select_dtypes(exclude="float").columns)
    types = dict(zip(table.columns, map(str, table.types), strict=True))
    return types, frame.sort_values(keys, ignore_index=True)


def test_every_public_table_equals_duckdbs(on_spark, settings, warehouse):
    ours, theirs = on_spark.folder / "export", build(warehouse, settings).folder / "export"
    names = sorted(path.name for path in theirs.iterdir())
    assert sorted(path.name for path in ours.iterdir() if path.is_file()) == names
    for name in names:
        (types, rows), (wanted_types, wanted) = comparable(ours / name), comparable(theirs / name)
        assert types == wanted_types, name
        assert len(wanted), name
        pd.testing.assert_frame_equal(rows, wanted, rtol=1e-9, atol=1e-9, obj=name)


def test_stored_fits_outlast_the_session_and_a_failed_full_refresh(on_spark, settings):
    before = on_spark.stored_fits()
    changed = settings | {"seg_clusterings": {"rfm": {"refit": False, "scale": False}}}
    models = "+int_seg__settings int_seg__fits"
    output = on_spark.refusal("--full-refresh", "--select", models, command="run", **changed)
    assert "its model was fitted with scale true" in output
    assert len(before) == 6
    assert on_spark.stored_fits() == before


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

    home = pyspark.__path__[0]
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


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    from dbt.adapters.seg_spark.session import SessionCredentials, session_for

    folder = str(tmp_path_factory.mktemp("reader"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JAVA_TOOL_OPTIONS", ENVIRONMENT["JAVA_TOOL_OPTIONS"])
        session = session_for(SessionCredentials(host="local[1]", schema="main", path=folder))
    yield engine_for(session)
    session.stop()


def read(engine, folder, kind, values):
    source = Source(write(folder / "cells.parquet", cell=values), time_zone="America/Sao_Paulo")
    return engine.collect(engine.read(source, [Column("cell", "cell", kind)]))["cell"].to_pylist()


NOON = datetime(2024, 3, 4, 12)


@pytest.mark.parametrize(
    ("kind", "values", "expected"),
    [
        (
            Kind.ID,
            ["\u00a0007", "17850.0", '="08"', "A@B.c", ""],
            ["007", "17850", "08", "a@b.c", None],
        ),
        (Kind.ID, [17850.0, 123456789012.0, float("nan")], ["17850", "123456789012", None]),
        (Kind.MONEY, ["1.234", "-2.5", "N/A"], [Decimal("1.234"), Decimal("-2.5"), None]),
        (Kind.MONEY, pa.array([19.99], pa.float32()), [Decimal("19.99")]),
        (Kind.FEATURE, ["true", "false"], [1, 0]),
        (Kind.FEATURE, ["1", "a", "b"], ["1", "a", "b"]),
        (Kind.TIMESTAMP, ["2024-03-04 12:00", "2024-03-04T15:00:00Z", "null"], [NOON, NOON, None]),
        (Kind.TIMESTAMP, [NOON], [NOON]),
        (Kind.TIMESTAMP, pa.array([NOON], pa.timestamp("ns")), [NOON]),
        (Kind.TIMESTAMP, pa.array([NOON], pa.timestamp("ns", "UTC")), [NOON.replace(hour=9)]),
        (Kind.TIMESTAMP, [date(2024, 3, 4)], [NOON.replace(hour=0)]),
    ],
)
def test_the_reader_takes_typed_columns_and_plain_text(spark, tmp_path, kind, values, expected):
    assert read(spark, tmp_path, kind, values) == expected


@pytest.mark.parametrize(
    ("kind", "values", "message"),
    [
        (Kind.ID, ["1.23457E+11"], "spreadsheet has ruined"),
        (Kind.MONEY, ["1", "12,50"], 'plain number.*"12,50"'),
        (Kind.MONEY, ["1.234", "5"], "decimal_separator"),
        (Kind.MONEY, [1e15], "too large"),
        (Kind.FEATURE, ["$1,200", "$950"], "plain number"),
        (Kind.FEATURE, [float("inf")], "too large"),
        (Kind.TIMESTAMP, ["03/04/2024", "2024-02-30", "2024"], "3 values .* ISO date"),
        (Kind.TIMESTAMP, [45355], "ISO date"),
    ],
)
def test_the_reader_refuses_what_would_become_null(spark, tmp_path, kind, values, message):
    with pytest.raises(InputError, match=message):
        read(spark, tmp_path, kind, values)


def test_files_of_a_glob_must_be_parquet_and_alike_and_not_overlap(spark, tmp_path):
    def amounts():
        orders = spark.read_orders(Source(str(tmp_path / "*")), {}, [])
        return sorted(spark.collect(orders)["amount"].to_pylist())

    order = {"order_date": [NOON], "quantity": [3], "unit_price": [0.33335]}
    write(tmp_path / "a.parquet", customer_id=["a"], **order)
    write(tmp_path / "b.parquet", customer_id=["b"], **order)
    assert amounts() == [Decimal("1.0001")] * 2
    write(tmp_path / "b.parquet", customer_id=["a"], **order)
    with pytest.raises(InputError, match="overlap"):
        amounts()
    write(tmp_path / "b.parquet", **order)
    with pytest.raises(InputError, match="differ in their columns"):
        amounts()
    (tmp_path / "c.csv").write_text("customer_id\n1\n")
    with pytest.raises(InputError, match="not a Parquet file"):
        amounts()


def test_customer_keys_equal_duckdbs(spark):
    def keys(engine):
        ids = engine.name(engine.frame(pa.table({"customer_id": ["7", "São", AWKWARD]})))
        query = f"select {engine.customer_key_sql} from {ids} order by 1"
        return engine.collect(engine.sql(query))[0].to_pylist()

    assert keys(spark) == keys(engine_for(duckdb.connect()))
