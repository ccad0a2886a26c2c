"""Parquet files and tables on Spark. All the data is made up."""

from datetime import date, datetime
from decimal import Decimal

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from dbt_segmentation.engines import engine_for
from dbt_segmentation.errors import InputError
from dbt_segmentation.reader import Column, Kind, Source

pytestmark = pytest.mark.engines

NOON = datetime(2024, 3, 4, 12)


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    pytest.importorskip("pyspark", reason="the spark extra is not installed")
    from dbt.adapters.seg_spark.session import SessionCredentials, session_for

    folder = str(tmp_path_factory.mktemp("reader"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        session = session_for(SessionCredentials(host="local[1]", schema="main", path=folder))
    yield engine_for(session)
    session.stop()


def save(path, **columns):
    pq.write_table(pa.table(columns), path)
    return Source(str(path))


def read(engine, source, kind):
    return engine.collect(engine.read(source, [Column("v", "Cell", kind)]))["v"].to_pylist()


@pytest.mark.parametrize(
    ("kind", "values", "expected"),
    [
        (Kind.ID, ["\u00a0007", "17850.0", "A@B.c", ""], ["007", "17850", "a@b.c", None]),
        (Kind.ID, [17850.0, 123456789012.0, float("nan")], ["17850", "123456789012", None]),
        (Kind.ID, [Decimal("12.000")], ["12"]),
        (Kind.FEATURE, [True, False], [1, 0]),
        (Kind.FEATURE, [1.5, float("nan"), 1e300], [1.5, None, 1e300]),
        (Kind.FEATURE, pa.array([19.99], pa.float32()), [19.99]),
        (Kind.FEATURE, ["1.5", " -2", "N/A", None], [1.5, -2, None, None]),
        (Kind.FEATURE, ["1", "a", "b"], ["1", "a", "b"]),
        (Kind.FEATURE, ["02134", "10001"], ["02134", "10001"]),
        (Kind.NUMBER_OR_TEXT, [date(2024, 3, 4)], ["2024-03-04"]),
    ],
)
def test_both_engines_read_ids_and_features_alike(spark, tmp_path, kind, values, expected):
    source = save(tmp_path / "cells.parquet", cell=values)
    assert read(spark, source, kind) == read(engine_for(duckdb.connect()), source, kind) == expected


def test_a_tables_text_stays_text(spark):
    source = Source(table=spark.name(spark.frame(pa.table({"cell": ["1", "2"]}))))
    assert read(spark, source, Kind.FEATURE) == ["1", "2"]


@pytest.mark.parametrize(
    ("kind", "values", "message"),
    [
        (Kind.ID, ["1", "1.23457E+11"], r'spreadsheet has ruined.*"1\.23457E\+11"'),
        (Kind.ID, [1e16], "spreadsheet has ruined"),
        (Kind.FEATURE, [float("inf")], "infinite"),
        (Kind.FEATURE, [NOON], "days in a model"),
    ],
)
def test_doubtful_values_are_refused(spark, tmp_path, kind, values, message):
    with pytest.raises(InputError, match=message):
        read(spark, save(tmp_path / "cells.parquet", cell=values), kind)


def test_a_glob_takes_parquet_files_that_are_alike(spark, tmp_path):
    def rows():
        return spark.collect(spark.read_table(Source(str(tmp_path / "*")), [])).to_pylist()

    columns = {" Paid.At ": pa.array([NOON], pa.timestamp("ns")), "amount": ["12,50"]}
    save(tmp_path / "a.parquet", **columns)
    assert rows() == [{"Paid.At": NOON, "amount": "12,50", "seg_file": None, "seg_skipped_rows": 0}]
    save(tmp_path / "b.parquet", **columns)
    assert sorted(row["seg_file"][-9:] for row in rows()) == ["a.parquet", "b.parquet"]
    save(tmp_path / "b.parquet", amount=["1"])
    with pytest.raises(InputError, match="differ in their columns"):
        rows()
    (tmp_path / "c.csv").write_text("customer_id\n1\n")
    with pytest.raises(InputError, match="not a Parquet file"):
        rows()


def test_customer_keys_equal_duckdbs(spark):
    def keys(engine):
        ids = engine.name(engine.frame(pa.table({"customer_id": ["7", "São", r"it's \n ${x}"]})))
        query = f"select {engine.customer_key_sql} from {ids} order by 1"
        return engine.collect(engine.sql(query))[0].to_pylist()

    assert keys(spark) == keys(engine_for(duckdb.connect()))
