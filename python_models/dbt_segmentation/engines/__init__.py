"""The few things that the Python models need from a warehouse."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import pyarrow as pa

from dbt_segmentation.reader import Column, Source

# The engine's own lazy table, as dbt.ref() gives it and a model returns it.
Frame: TypeAlias = Any


class Engine(Protocol):
    # SQL for a 60-bit hash of the column customer_id, the same on every engine.
    customer_key_sql: str

    def read(self, source: Source, columns: Sequence[Column]) -> Frame:
        """Exactly these columns, under our names. Spark takes only ids, features and text."""

    def read_table(self, source: Source, columns: Sequence[Column]) -> Frame:
        """All of a source's columns, then seg_file and seg_skipped_rows.

        DuckDB types those in `columns`. Spark opens only Parquet, and types nothing.
        """

    def exists(self, name: str) -> bool: ...

    def sql(self, query: str) -> Frame: ...

    def name(self, frame: Frame) -> str:
        """A name under which `sql` and `read` can use the frame during this model."""

    def frame(self, table: pa.Table) -> Frame: ...

    def collect(self, frame: Frame) -> pa.Table: ...

    def map(
        self, frame: Frame, function: Callable[[pa.Table], pa.Table], schema: pa.Schema
    ) -> Frame:
        """The function's results on batches of a stored table's rows. They can be read once."""

    def write_parquet(self, name: str, path: Path) -> None:
        """Write a table as one Parquet file."""


def engine_for(session: Any) -> Engine:
    if type(session).__module__.startswith("pyspark."):
        from dbt_segmentation.engines.spark import Spark

        return Spark(session)

    from dbt_segmentation.engines.duckdb import DuckDB

    return DuckDB(session)
