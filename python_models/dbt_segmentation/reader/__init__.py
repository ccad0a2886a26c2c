"""Turns a file, as people save it, into a typed table, or refuses with the reason.

`sources` opens a source as a `table`, `layout` and `totals` tell which rows are data, and `parsers`
type the columns. All run on DuckDB; `request`, `names` and `ids` also serve Spark.
"""

from dbt_segmentation.reader.columns import read, read_file, read_table
from dbt_segmentation.reader.request import Column, Kind, Source
from dbt_segmentation.reader.sources import table_exists

__all__ = ["Column", "Kind", "Source", "read", "read_file", "read_table", "table_exists"]
