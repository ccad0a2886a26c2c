"""Tables on Spark. Only `collect` brings rows to the driver."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import pyarrow as pa
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from dbt_segmentation.engines import spark_sources
from dbt_segmentation.reader import Column, Source


@dataclass(frozen=True)
class Spark:
    session: SparkSession

    customer_key_sql = "cast(conv(substr(md5(customer_id), 1, 15), 16, 10) as bigint)"

    def read(self, source: Source, columns: Sequence[Column]) -> DataFrame:
        return spark_sources.read(self.session, source, columns)

    def read_table(self, source: Source, columns: Sequence[Column]) -> DataFrame:
        return spark_sources.read_table(self.session, source)

    def exists(self, name: str) -> bool:
        return bool(self.session.catalog.tableExists(name))

    def sql(self, query: str) -> DataFrame:
        return self.session.sql(query)

    def name(self, frame: DataFrame) -> str:
        name = f"seg_{uuid4().hex}"
        frame.createTempView(name)
        return name

    def frame(self, table: pa.Table) -> DataFrame:
        # Spark would take a timestamp without a zone for one in the session's.
        schema = from_arrow_schema(table.schema, prefer_timestamp_ntz=True)
        return self.session.createDataFrame(table, schema)

    def collect(self, frame: DataFrame) -> pa.Table:
        return frame.toArrow()

    def map(
        self, frame: DataFrame, function: Callable[[pa.Table], pa.Table], schema: pa.Schema
    ) -> DataFrame:
        def on_executor(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                yield from function(pa.table(batch)).to_batches()

        return frame.mapInArrow(on_executor, from_arrow_schema(schema))

    def write_parquet(self, name: str, path: Path) -> None:
        """One executor writes the file, so on a cluster every machine must share its folder."""
        parts = path.absolute().with_suffix(".parts")
        try:
            self.session.table(name).coalesce(1).write.parquet(f"file:{parts}", mode="overwrite")
        except (Py4JJavaError, PySparkException) as error:
            raise OSError(" ".join(str(error).splitlines()[:2])) from error
        files = list(parts.glob("part-*.parquet"))
        if not files:
            raise OSError("Spark's executors do not share this folder")
        files[0].replace(path)
