"""Open a built warehouse or its export read-only, and read the public tables."""

import glob
import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import duckdb

from dbt_segmentation.errors import InputError
from dbt_segmentation.reader.sql import identifier

Row = SimpleNamespace


@dataclass(frozen=True)
class Warehouse:
    connection: duckdb.DuckDBPyConnection

    def rows(self, query: str, **parameters: Any) -> list[Row]:
        """Rows with their columns as attributes. Decimals are floats, and NaN is None."""
        cursor = self.connection.execute(query, parameters)
        names = [column[0] for column in cursor.description]
        return [Row(**dict(zip(names, map(_plain, row), strict=True))) for row in cursor.fetchall()]

    @cached_property
    def build(self) -> Row:
        # Spark's timestamps have a zone.
        return self.rows("select * replace (built_at::timestamp as built_at) from seg_build")[0]

    @cached_property
    def settings(self) -> dict[str, Any]:
        return dict(json.loads(self.build.settings))

    @cached_property
    def segments(self) -> list[Row]:
        return self.rows("from seg_rfm_segments order by segment_order, segment")

    @property
    def frequency_title(self) -> str:
        return "Purchase days" if self.settings["seg_frequency"] == "days" else "Orders"


@contextmanager
def open_warehouse(path: Path, schema: str | None) -> Iterator[Warehouse]:
    with duckdb.connect() if path.is_dir() else _connect(path) as connection:
        warehouse = Warehouse(connection)
        connection.execute("set TimeZone = 'UTC'")
        if path.is_dir():
            _read_export(connection, path)
        else:
            connection.execute(f"use {_latest_schema(warehouse, path, schema)}")
            _require_one_build(warehouse, path)
        try:
            yield warehouse
        except (duckdb.CatalogException, duckdb.BinderException) as error:
            problem = f"{path} lacks some of this version's public tables. Run a whole dbt build."
            raise InputError(problem) from error


def _read_export(connection: duckdb.DuckDBPyConnection, folder: Path) -> None:
    """A view of each file. seg_build.parquet is published last, so it stands for a whole build."""
    if not (folder / "seg_build.parquet").is_file():
        raise InputError(
            f"{folder} holds no finished export. Run a whole dbt build with seg_export_path."
        )
    for file in folder.glob("seg_*.parquet"):
        try:
            table = connection.read_parquet(glob.escape(str(file)), hive_partitioning=False)
        except duckdb.Error:
            raise InputError(f"{file} cannot be read as Parquet. Export it again.") from None
        table.create_view(file.stem)


def _connect(path: Path) -> duckdb.DuckDBPyConnection:
    if not path.is_file():
        raise InputError(f"There is no database at {path}. Run dbt build, or set --database.")
    try:
        return duckdb.connect(path, read_only=True)
    except duckdb.Error as error:
        if "lock on file" in str(error) or "already open in" in str(error):
            raise InputError(
                f"{path} is locked. Wait for the build to end, or close the program that has it."
            ) from None
        raise InputError(
            f"{path} cannot be opened as a DuckDB database. Check --database."
        ) from None


def _latest_schema(warehouse: Warehouse, path: Path, wanted: str | None) -> str:
    """The quoted name of the schema with the latest build. A host project picks its own."""
    builds = [
        (row.built_at, name)
        for name in _schemas_with(warehouse, "seg_build", wanted)
        for row in warehouse.rows(f"select built_at from {name}.seg_build")
    ]
    if not builds:
        place = f"Schema {wanted} of {path}" if wanted else path
        raise InputError(f"{place} holds no finished build. Run a whole dbt build.")
    return max(builds)[1]


def _require_one_build(warehouse: Warehouse, path: Path) -> None:
    """Refuse public tables of which any was started after seg_build, or never finished."""
    for name in _schemas_with(warehouse, "int_seg__runs"):
        newer = warehouse.rows(
            f"""
            with runs as (from {name}.int_seg__runs where lower(owner) = lower(current_schema()))
            select model from runs
            where is_public and (
                is_running
                or settings is null
                or started_at > (select max(started_at) from runs where model = 'seg_build')
            )
            order by model
            """
        )
        if newer:
            raise InputError(
                f"{path} does not hold one whole build: a partial or failed run has touched "
                f"{newer[0].model} since. Run a whole dbt build."
            )


def _schemas_with(warehouse: Warehouse, table: str, wanted: str | None = None) -> list[str]:
    found = warehouse.rows(
        """
        select database_name, schema_name from duckdb_tables()
        where table_name = $table and lower(schema_name) = lower(coalesce($wanted, schema_name))
        """,
        table=table,
        wanted=wanted,
    )
    return [f"{identifier(row.database_name)}.{identifier(row.schema_name)}" for row in found]


def _plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        return float(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value
