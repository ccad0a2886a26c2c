"""Opens a table or Parquet files on Spark, with text trimmed and columns named by position."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlparse

import pyarrow as pa
import pyarrow.parquet as pq

from dbt_segmentation.errors import InputError
from dbt_segmentation.reader.request import NAME_SEPARATOR, Source
from dbt_segmentation.reader.sources import matching_files
from dbt_segmentation.reader.spark.sql import FLOAT_TYPES, literal, trimmed

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

_GLOB_MARK = re.compile(r"[\\*?\[\]{}]")


@dataclass(frozen=True)
class Table:
    """`frame` has `value_0`, `value_1`..., and `part`: a row's file, where a glob found several."""

    source: Source
    frame: "DataFrame"
    names: list[str]
    types: list[str]
    has_parts: bool

    @property
    def label(self) -> str:
        return str(self.source.table or self.source.path)

    def profile_sql(self) -> dict[str, str]:
        """The three columns that describe a row's every cell, mapped or not."""
        gaps = [f"if(value_{at} is null, {literal(name)}, null)" for at, name in self._named]
        empties = f"concat_ws({literal(NAME_SEPARATOR)}, {', '.join(gaps)})"
        return {
            # The hash skips nulls, so it must be told where they are.
            "row_hash": f"xxhash64({empties}, {', '.join(f'value_{at}' for at, _ in self._named)})",
            "empty_columns": empties,
            "source_columns": literal(NAME_SEPARATOR.join(self.names)),
        }

    @property
    def _named(self) -> list[tuple[int, str]]:
        return list(enumerate(self.names))


def open_table(session: "SparkSession", source: Source) -> Table:
    if source.table is None:
        frame, has_parts = _open_files(session, source)
    elif session.catalog.tableExists(source.table):
        frame, has_parts = session.table(source.table), False
    else:
        raise InputError(f"The table {source.table} does not exist. Check {source.setting}.")
    cells = [_cell(f"cell_{at}", sql_type) for at, (_, sql_type) in enumerate(frame.dtypes)]
    values = frame.toDF(*(f"cell_{at}" for at in range(len(cells)))).selectExpr(
        *(f"{sql} as value_{at}" for at, (sql, _) in enumerate(cells)),
        f"{'input_file_name()' if has_parts else 'null'} as part",
    )
    names = [name.strip() for name in frame.columns]
    return Table(source, values, names, [sql_type for _, sql_type in cells], has_parts)


def _cell(cell: str, sql_type: str) -> tuple[str, str]:
    """A cell's value and its type."""
    if sql_type in FLOAT_TYPES:
        return f"if(isnan({cell}), null, {cell})", sql_type
    if re.fullmatch(r"boolean|\w*int|decimal.*|date|timestamp(_ntz)?", sql_type):
        return cell, sql_type
    return trimmed(f"cast({cell} as string)"), "string"


def _open_files(session: "SparkSession", source: Source) -> tuple["DataFrame", bool]:
    """The rows, and whether they come from several exports. A folder or a URL is one data set."""
    from py4j.protocol import Py4JJavaError
    from pyspark.errors import PySparkException

    path = str(source.path)
    if "://" in path:
        locations = [path]
    else:
        local = Path(path).expanduser()
        files = [local] if local.is_dir() else _parquet_files(source)
        # Spark takes every path for a glob.
        locations = ["file:" + _GLOB_MARK.sub(r"\\\g<0>", str(file.absolute())) for file in files]
    try:
        frame = session.read.parquet(*locations, mergeSchema=True)
    except (Py4JJavaError, PySparkException) as error:
        reason = " ".join(str(error).splitlines()[:2])[:300]
        raise InputError(f"Spark cannot read {path} as Parquet: {reason}") from None
    return _with_nanosecond_times(frame), len(locations) > 1


def _with_nanosecond_times(frame: "DataFrame") -> "DataFrame":
    """Spark reads such timestamps as whole numbers. A local file's footer tells which they are."""
    from pyspark.sql import functions

    location = urlparse(next(iter(frame.inputFiles()), ""))
    if location.scheme != "file":
        return frame
    types = dict(frame.dtypes)
    for column in pq.read_schema(unquote(location.path)):
        if pa.types.is_timestamp(column.type) and types.get(column.name) == "bigint":
            quoted = "`" + column.name.replace("`", "``") + "`"
            sql_type = "timestamp_ltz" if column.type.tz else "timestamp_ntz"
            time = f"cast(timestamp_micros({quoted} div 1000) as {sql_type})"
            frame = frame.withColumn(column.name, functions.expr(time))
    return frame


def _parquet_files(source: Source) -> list[Path]:
    """The files, which must have the same columns: Spark would fill a missing one with nulls."""
    files = matching_files(source)
    layouts: dict[frozenset[tuple[str, pa.DataType]], Path] = {}
    for file in files:
        if file.name.startswith(("_", ".")):
            raise InputError(f"Spark skips names that start with _ or a dot: rename {file}.")
        try:
            schema = pq.read_schema(file)
        except (pa.ArrowException, OSError):
            raise InputError(
                f"{file} is not a Parquet file. Spark takes Parquet, tables and models: "
                "convert the file, or build on DuckDB."
            ) from None
        layouts.setdefault(frozenset(zip(schema.names, schema.types, strict=True)), file)
    if len(layouts) > 1:
        first, second, *_ = layouts.values()
        raise InputError(
            f"{first} and {second} differ in their columns' names or types. "
            "On Spark, line them up in a model."
        )
    return files
