"""Each campaign's recipients as a CSV file for an e-mail tool."""

import re
from pathlib import Path

import duckdb
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from dbt_segmentation.reader.sql import identifier, literal

_HEADER = b"campaign,customer_id,rank,"
# What makes a spreadsheet take a cell for a formula, in its full-width forms too.
_FORMULA = "[\t\r\n]|[\\s\u00a0\u3000]*[-+=@\uff0d\uff0b\uff1d\uff20]"
# A phone number or a negative number, which can call no function and name no cell.
_HARMLESS = r"\+ ?\(?[0-9][0-9 ()./-]{4,}[0-9]|-[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?"


def write_lists(results: Path, recipients: Path) -> dict[str, Path]:
    """Write a file for each campaign beside these Parquet files, even if it has nobody left."""
    names = sorted(set(pq.read_table(results, columns=["campaign"])["campaign"].to_pylist()))
    paths = {name: recipients.with_name(f"list_{number}") for number, name in enumerate(names)}
    if not paths:
        return paths
    table = ds.dataset(recipients, format="parquet")
    cells = ", ".join(_as_cell(column) for column in table.schema.names)
    config = {"memory_limit": "1GB", "temp_directory": str(recipients.with_name("spill"))}
    try:
        with duckdb.connect(config={**config}) as session:
            session.execute("set TimeZone = 'UTC'")
            # Once sorted, each list is read from its own part of the table.
            session.from_arrow(table).order("campaign, rank").create("recipients")
            for name, path in paths.items():
                session.execute(
                    f"copy (select {cells} from recipients where campaign = {literal(name)})"
                    f" to {literal(str(path))} (format csv, header)"
                )
    except duckdb.IOException as error:
        raise OSError(str(error)) from error
    return paths


def lists_in(folder: Path) -> set[Path]:
    """The files that were published here. A user's copy under another name is not among them."""
    found = set()
    for path in filter(Path.is_file, folder.glob("*.csv")):
        with path.open("rb") as file:
            header, first = file.readline(), file.readline()
        if header.startswith(_HEADER) and first.split(b",")[0] in (b"", path.stem.encode()):
            found.add(path)
    return found


def _as_cell(column: str) -> str:
    """SQL for a column as text, with an apostrophe before a value or a name that could run."""
    text = f"cast({identifier(column)} as varchar)"
    could_run = (
        f"regexp_matches({text}, {literal(f'^({_FORMULA})')})"
        f" and not regexp_full_match({text}, {literal(_HARMLESS)})"
    )
    name = f"'{column}" if re.match(_FORMULA, column) else column
    return f"case when {could_run} then '''' || {text} else {text} end as {identifier(name)}"
