"""Tables on DuckDB."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import duckdb
import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from dbt_segmentation import reader
from dbt_segmentation.reader import Column, Source
from dbt_segmentation.reader.sources import explaining_memory
from dbt_segmentation.reader.sql import literal

_BATCH_ROWS = 250_000


@dataclass(frozen=True)
class DuckDB:
    session: DuckDBPyConnection

    customer_key_sql = "cast('0x' || substr(md5(customer_id), 1, 15) as bigint)"

    def read(self, source: Source, columns: Sequence[Column]) -> DuckDBPyRelation:
        return reader.read(self.session, source, columns)

    def read_table(self, source: Source, columns: Sequence[Column]) -> DuckDBPyRelation:
        return reader.read_table(self.session, source, columns)

    def exists(self, name: str) -> bool:
        return reader.table_exists(self.session, name)

    def sql(self, query: str) -> DuckDBPyRelation:
        return self.session.sql(query)

    def name(self, frame: DuckDBPyRelation) -> str:
        name = f"seg_{uuid4().hex}"
        self.session.register(name, frame)
        return name

    def frame(self, table: pa.Table) -> DuckDBPyRelation:
        return self.session.from_arrow(table)

    @explaining_memory()
    def collect(self, frame: DuckDBPyRelation) -> pa.Table:
        return pa.table(frame)

    def map(
        self, frame: DuckDBPyRelation, function: Callable[[pa.Table], pa.Table], schema: pa.Schema
    ) -> DuckDBPyRelation:
        """Each batch is computed as DuckDB comes to write it, so memory holds only a few."""
        # The session will be busy writing, so the rows come through a cursor of their own.
        cursor, query = self.session.cursor(), frame.sql_query()

        def results() -> Iterator[pa.RecordBatch]:
            with cursor:
                for batch in pa.RecordBatchReader.from_stream(cursor.sql(query).arrow(_BATCH_ROWS)):
                    yield from function(pa.table(batch)).to_batches()

        return self.session.from_arrow(pa.RecordBatchReader.from_batches(schema, results()))

    @explaining_memory()
    def write_parquet(self, name: str, path: Path) -> None:
        try:
            self.session.execute(f"copy {name} to {literal(str(path))} (format parquet)")
        except duckdb.IOException as error:
            raise OSError(str(error)) from error
