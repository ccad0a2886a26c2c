"""Open a built warehouse read-only, and read its public tables."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import duckdb

from dbt_segmentation.errors import InputError

Row = SimpleNamespace


@dataclass(frozen=True)
class Warehouse:
    connection: duckdb.DuckDBPyConnection

    def rows(self, query: str, **parameters: Any) -> list[Row]:
        """Rows with their columns as attributes. Decimals are floats, and NaN is None."""
        cursor = self.connection.execute(query, parameters)
        names = [column[0] for column in cursor.description]
        return [Row(**dict(zip(names, map(_plain, row), strict=True))) for row in cursor.fetchall()]

    @property
    def build(self) -> Row:
        return self.rows("select * from seg_build")[0]

    @property
    def settings(self) -> dict[str, Any]:
        return dict(json.loads(self.build.settings))


@contextmanager
def open_warehouse(path: Path, schema: str | None) -> Iterator[Warehouse]:
    if not path.is_file():
        raise InputError(f"There is no database at {path}. Run dbt build, or set --database.")
    try:
        connection = duckdb.connect(path, read_only=True)
    except duckdb.Error as error:
        if "lock on file" in str(error) or "already open in" in str(error):
            raise InputError(
                f"{path} is locked. Wait for the build to end, or close the program that has it."
            ) from None
        raise InputError(
            f"{path} cannot be opened as a DuckDB database. Check --database."
        ) from None
    with connection:
        warehouse = Warehouse(connection)
        connection.execute(f"use {_latest_schema(warehouse, path, schema)}")
        try:
            yield warehouse
        except duckdb.CatalogException:
            raise InputError(f"{path} lacks some public tables. Run a whole dbt build.") from None


def _latest_schema(warehouse: Warehouse, path: Path, wanted: str | None) -> str:
    """The quoted name of the schema with the latest build. A host project picks its own."""
    builds = []
    for table in warehouse.rows(
        """
        select database_name, schema_name from duckdb_tables()
        where table_name = 'seg_build'
            and lower(schema_name) = lower(coalesce($wanted, schema_name))
        """,
        wanted=wanted,
    ):
        name = ".".join('"' + part.replace('"', '""') + '"' for part in vars(table).values())
        builds += [(row.built_at, name) for row in warehouse.rows(f"from {name}.seg_build")]
    if not builds:
        place = f"Schema {wanted} of {path}" if wanted else path
        raise InputError(f"{place} holds no finished build. Run a whole dbt build.")
    return max(builds)[1]


def _plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        return float(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value
