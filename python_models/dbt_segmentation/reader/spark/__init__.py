"""The reader on Spark: the same columns out, from Parquet and tables. Each costs two scans."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from dbt_segmentation.reader.names import find_column
from dbt_segmentation.reader.order_columns import attribute_columns, order_columns
from dbt_segmentation.reader.overlap import overlap_error, overlap_sql
from dbt_segmentation.reader.request import Column, Source
from dbt_segmentation.reader.spark.parsers import Field, Parsed, checked, parse, product
from dbt_segmentation.reader.spark.sources import Table, open_table

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession


def read(
    session: "SparkSession", source: Source, columns: Sequence[Column], profile: bool
) -> "DataFrame":
    table = open_table(session, source)
    parsed = {column.name: parse(_field(table, column), column.kind) for column in columns}
    return _select(table, checked(table, parsed) | (table.profile_sql() if profile else {}))


def read_orders(
    session: "SparkSession", source: Source, mapping: Mapping[str, str], attributes: Sequence[str]
) -> "DataFrame":
    table = open_table(session, source)
    columns = order_columns(source, mapping, table.names)
    fields = {column.name: _field(table, column) for column in columns}
    quantity, price = fields.get("quantity"), fields.get("unit_price")
    parsed = {}
    for column in columns:
        if column.name == "quantity" and quantity and price:
            parsed["amount"] = product(quantity, price)
        elif column.name != "unit_price":
            parsed[column.name] = parse(fields[column.name], column.kind)
    for column in attribute_columns(source, attributes):
        if field := _field(table, column):
            parsed[column.name] = Parsed(field.value)
    outputs = checked(table, parsed) | table.profile_sql()
    if table.has_parts:
        rows = _select(table, outputs | {"part_number": "part"})
        if overlaps := session.sql(overlap_sql("{rows}", "xxhash64"), rows=rows).collect():
            raise overlap_error(source, overlaps, str)
    return _select(table, outputs)


def _field(table: Table, column: Column) -> Field | None:
    position = find_column(table.names, column, table.label)
    return None if position is None else Field(table, position)


def _select(table: Table, outputs: Mapping[str, str]) -> "DataFrame":
    # Naming the columns afterwards keeps an output's name from shadowing an input's.
    return table.frame.selectExpr(*outputs.values()).toDF(*outputs)
