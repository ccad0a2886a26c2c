import csv

import duckdb
import pytest

from dbt_segmentation.reader import Column, Kind, Source, read


@pytest.fixture
def session():
    """A cursor as dbt hands it over: inside a transaction, and here in a zone far from UTC."""
    with duckdb.connect() as connection:
        connection.execute("set global TimeZone = 'Asia/Tokyo'")
        cursor = connection.cursor()
        cursor.execute("begin")
        yield cursor


@pytest.fixture
def write(tmp_path):
    def write(content, name="orders.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(path)

    return write


@pytest.fixture
def column(session, tmp_path):
    """Reads texts as one column of a CSV file."""

    def column(kind, texts, **options):
        path = tmp_path / "values.csv"
        with path.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([("row", "Value"), *enumerate(texts)])
        source = Source(path=str(path), setting="seg_orders", **options)
        return [
            value for (value,) in read(session, source, [Column("v", "value", kind)]).fetchall()
        ]

    return column


@pytest.fixture
def typed(session):
    """Reads one SQL value as a warehouse table's column."""

    def typed(kind, sql, **options):
        session.execute(f"create or replace table typed as select {sql} as v")
        return read(session, Source(table="typed", **options), [Column("v", "v", kind)]).fetchall()[
            0
        ][0]

    return typed


@pytest.fixture
def orders(session):
    """Reads an order file as (customer, day, amount) rows."""

    def orders(path, **options):
        kinds = {"customer_id": Kind.ID, "order_date": Kind.TIMESTAMP, "amount": Kind.MONEY}
        columns = [
            Column(name, name, kind, setting=f"seg_orders.columns.{name}")
            for name, kind in kinds.items()
        ]
        rows = read(session, Source(path=str(path), setting="seg_orders", **options), columns)
        return rows.select("customer_id, order_date::date::text, amount::double").fetchall()

    return orders
