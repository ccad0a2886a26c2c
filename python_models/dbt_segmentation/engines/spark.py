"""Tables on Spark. Only `collect` brings rows to the driver."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import pyarrow as pa
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from dbt_segmentation.reader import Column, Source, spark
from dbt_segmentation.reader.names import distinct
from dbt_segmentation.reader.spark.sources import _open_files


@dataclass(frozen=True)
class Spark:
    session: SparkSession

    customer_key_sql = "cast(conv(substr(md5(customer_id), 1, 15), 16, 10) as bigint)"

    def read(self, source: Source, columns: Sequence[Column], profile: bool = False) -> DataFrame:
        return spark.read(self.session, source, columns, profile)

    def read_table(self, source: Source, columns: Sequence[Column]) -> DataFrame:
        frame, has_parts = _open_files(self.session, source)
        added = {
            "seg_file": "input_file_name()" if has_parts else "cast(null as string)",
            "seg_skipped_rows": "0",
        }
        names = distinct([*added, *(name.strip() for name in frame.columns)])[len(added) :]
        return frame.toDF(*names).selectExpr("*", *(f"{sql} as {to}" for to, sql in added.items()))

    def read_orders(
        self, source: Source, mapping: Mapping[str, str], attributes: Sequence[str]
    ) -> DataFrame:
        return spark.read_orders(self.session, source, mapping, attributes)

    def memory_limit(self) -> float:
        # A query is spread over executors, whose number is the cluster's affair.
        return float("inf")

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
