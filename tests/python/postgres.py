"""Builds on the throwaway server that the PG variables name, each in a database of its own."""

import io
import os
from contextlib import closing
from decimal import Decimal
from uuid import uuid4

import pandas as pd
import pytest

from builds import Warehouse

# What only the Python half can fill.
_PYTHON_COLUMNS = [
    "cluster_id",
    "cluster_name",
    "purchase_probability",
    "expected_purchases",
    "expected_revenue",
    "expected_year_revenue",
]
_TYPES = {"f": "float8", "i": "bigint", "b": "boolean"}


class Postgres(Warehouse):
    def __init__(self, *arguments):
        if "PGDATABASE" not in os.environ:
            pytest.skip("no Postgres server: run the tests under pg_virtualenv")
        super().__init__(*arguments)
        self.name = f"seg_{uuid4().hex}"
        self.rows(f"create database {self.name}", database=os.environ["PGDATABASE"])

    def start(self, *flags, **settings):
        environment = {"PGDATABASE": self.name, "PGTZ": "Asia/Tokyo"}
        return super().start("--target", "postgres", *flags, environment=environment, **settings)

    def _cursor(self, database=None):
        import psycopg2

        connection = psycopg2.connect(dbname=database or self.name)
        connection.autocommit = True
        return closing(connection.cursor())

    def rows(self, query, database=None):
        with self._cursor(database) as cursor:
            cursor.execute(query)
            return cursor.fetchall() if cursor.description else []

    def frame(self, query):
        with self._cursor() as cursor:
            cursor.execute(query)
            return pd.DataFrame(
                cursor.fetchall(), columns=[each.name for each in cursor.description]
            )

    def load(self, name, frame):
        def sql_type(dtype):
            if dtype.kind == "M":
                return "timestamptz" if getattr(dtype, "tz", None) else "timestamp"
            return _TYPES.get(dtype.kind, "text")

        columns = ", ".join(f'"{column}" {sql_type(each)}' for column, each in frame.dtypes.items())
        text = io.StringIO(frame.to_csv(index=False, header=False))
        with self._cursor() as cursor:
            cursor.execute(f"create table {name} ({columns})")
            cursor.copy_expert(f"copy {name} from stdin (format csv)", text)


def assert_equal_rows(postgres, duckdb, table):
    """Exact but for floats, which may differ in their last digits."""
    names = list(duckdb.frame(f"from {table} limit 0").columns)
    assert list(postgres.frame(f"select * from main.{table} limit 0").columns) == names

    def rows(warehouse):
        found = [
            [cell for name, cell in zip(names, row, strict=True) if name not in _PYTHON_COLUMNS]
            for row in warehouse.rows(f"select * from main.{table}")
        ]
        return sorted(found, key=lambda row: [_sort_key(cell) for cell in row])

    ours, theirs = rows(postgres), rows(duckdb)
    assert len(ours) == len(theirs) > 0, table
    for row, wanted in zip(ours, theirs, strict=True):
        if row != wanted:
            close = [pytest.approx(cell) if isinstance(cell, float) else cell for cell in wanted]
            assert row == close, table


def _sort_key(cell):
    if isinstance(cell, float):
        return ""
    return str(cell.normalize() if isinstance(cell, Decimal) else cell)
