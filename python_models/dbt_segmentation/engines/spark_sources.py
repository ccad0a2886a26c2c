"""Opens tables and Parquet files on Spark. Text is never parsed, beyond plain numbers."""

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote, urlparse

import pyarrow as pa
import pyarrow.parquet as pq
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession, functions

from dbt_segmentation.errors import InputError
from dbt_segmentation.reader import Column, Kind, Source, ids
from dbt_segmentation.reader.names import distinct, find_column, listed, refuse_numbering
from dbt_segmentation.reader.number_text import EMPTY_WORDS
from dbt_segmentation.reader.request import DATE_AS_FEATURE
from dbt_segmentation.reader.sources import matching_files
from dbt_segmentation.reader.sql import PADDING

_GLOB_MARK = re.compile(r"[\\*?\[\]{}]")
# Leading zeros, or more digits than a double holds, mark a code.
_PLAIN_OR_EMPTY = f"^(-?(0|[1-9][0-9]{{0,14}})([.][0-9]+)?([eE][-+][0-9]+)?|{EMPTY_WORDS})$"


def read_table(session: SparkSession, source: Source) -> DataFrame:
    frame, has_parts = _open(session, source)
    added = {
        "seg_file": functions.input_file_name() if has_parts else functions.expr("string(null)"),
        "seg_skipped_rows": functions.lit(0),
    }
    names = distinct([*added, *(name.strip() for name in frame.columns)])[len(added) :]
    return frame.toDF(*names).withColumns(added)


def read(session: SparkSession, source: Source, columns: Sequence[Column]) -> DataFrame:
    """An id as text, and each other column as a double if it holds numbers, else as text."""
    refuse_numbering(columns)
    frame, _ = _open(session, source)
    label = str(source.table or source.path)
    cells = frame.toDF(*(f"cell_{at}" for at in range(len(frame.columns))))
    values = []
    # A condition on a row, with the cell to show and the words that refuse it.
    checks: list[tuple[str, str, str]] = []
    for column in columns:
        at = find_column(frame.columns, column, label)
        cell, sql_type = ("null", "void") if at is None else cells.dtypes[at]
        subject, text = f'{label}: column "{column.source}"', _text(cell, sql_type)
        if column.kind is Kind.FEATURE and sql_type.startswith(("date", "timestamp")):
            raise InputError(f"{subject} {'. '.join(DATE_AS_FEATURE)}")
        if column.kind is Kind.ID:
            limit = ids.FIRST_INEXACT.get(sql_type.upper())
            is_ruined = f"abs(nanvl({cell}, 0)) >= {limit}" if limit else ids.is_ruined_id_sql(text)
            problem = f"{subject} has values {ids.RUINED_ID_PROBLEM}. {ids.RUINED_ID_REMEDY}"
            checks.append((is_ruined, cell, problem))
            values.append(ids.id_sql(text) if sql_type == "string" else text)
        elif re.fullmatch(r"boolean|\w*int|float|double|decimal.*", sql_type) or (
            sql_type == "string"
            and source.path
            and cells.filter(f"not {text} rlike '{_PLAIN_OR_EMPTY}'").isEmpty()
        ):
            number = f"nanvl(try_cast({cell if sql_type == 'boolean' else text} as double), null)"
            problem = f"{subject} has infinite values. Correct or empty such cells."
            checks.append((f"abs({number}) = double('inf')", cell, problem))
            values.append(number)
        else:
            values.append(text)
    _refuse_any(cells, checks)
    return cells.selectExpr(*values).toDF(*(column.name for column in columns))


def _text(cell: str, sql_type: str) -> str:
    """A value as trimmed text, whole numbers without a fraction."""
    text = f"cast({cell} as string)"
    if sql_type in ("float", "double"):
        whole = f"cast(try_cast({cell} as bigint) as string)"
        return f"if(isnan({cell}), null, if({cell} = try_cast({cell} as bigint), {whole}, {text}))"
    if sql_type.startswith("decimal"):
        return f"regexp_replace({text}, '[.]0+$', '')"
    return f"nullif(btrim({text}, '{PADDING}'), '')"


def _refuse_any(cells: DataFrame, checks: Sequence[tuple[str, str, str]]) -> None:
    found = (f"min(if({condition}, string({cell}), null))" for condition, cell, _ in checks)
    examples = cells.selectExpr(*found).head(1)[0] if checks else ()
    for example, (*_, problem) in zip(examples, checks, strict=True):
        if example is not None:
            raise InputError(f"{problem} One is {listed([example])}.")


def _open(session: SparkSession, source: Source) -> tuple[DataFrame, bool]:
    """The rows, and whether they come from several exports. A folder or a URL is one data set."""
    if source.table is not None:
        if not session.catalog.tableExists(source.table):
            raise InputError(f"The table {source.table} does not exist. Check {source.setting}.")
        return session.table(source.table), False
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


def _with_nanosecond_times(frame: DataFrame) -> DataFrame:
    """Spark reads such timestamps as whole numbers. A local file's footer tells which they are."""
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
