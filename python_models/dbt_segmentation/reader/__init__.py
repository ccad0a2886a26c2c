"""Reads files and warehouse tables as people save them, or refuses with the reason.

`request`, `names`, `order_columns` and `ids` hold the rules that need no engine. The other modules
apply them on DuckDB: `sources` opens a source as a `table`, and `parsers` type its columns.
"""

from dbt_segmentation.reader.columns import read, read_file, read_table
from dbt_segmentation.reader.orders import read_orders
from dbt_segmentation.reader.request import Column, Kind, Source
from dbt_segmentation.reader.sources import table_exists

__all__ = [
    "Column",
    "Kind",
    "Source",
    "read",
    "read_file",
    "read_orders",
    "read_table",
    "table_exists",
]
