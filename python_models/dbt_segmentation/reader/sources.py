"""Opens a source, be it a warehouse table, a file or a glob, and runs a reading of it."""

import glob
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING
from uuid import uuid4

from dbt_segmentation.errors import InputError
from dbt_segmentation.reader import delimited, workbook
from dbt_segmentation.reader.layout import Header, Row
from dbt_segmentation.reader.names import applicable, find_column
from dbt_segmentation.reader.request import Column, Source
from dbt_segmentation.reader.sql import identifier, path_literal
from dbt_segmentation.reader.table import IrregularFileError, Part, Table, stack
from dbt_segmentation.reader.totals import label_sql, without_totals

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

_PARQUET_SUFFIXES = (".parquet", ".parq", ".pq")


def table_exists(session: "DuckDBPyConnection", name: str) -> bool:
    """Whether a table or view of this name exists. An open transaction survives either answer."""
    import duckdb

    try:
        # This only binds the query. Executing it would abort the transaction on a miss.
        session.sql(f"select * from {name}")
    except duckdb.ProgrammingError:
        return False
    return True


@contextmanager
def explaining_memory() -> Iterator[None]:
    """Turns DuckDB's running out of memory into a message. Also a decorator."""
    import duckdb

    try:
        yield
    except duckdb.OutOfMemoryException as error:
        raise InputError(
            f"DuckDB needs more memory ({str(error).splitlines()[0]}). Raise SEG_MEMORY_LIMIT, "
            "or memory_limit in your own profile."
        ) from None


@explaining_memory()
def select(
    session: "DuckDBPyConnection",
    source: Source,
    columns: Sequence[Column],
    plan: Callable[[Table], Mapping[str, str]],
) -> "DuckDBPyRelation":
    """The columns that `plan` names and gives SQL for. `columns` serve to find a file's header.

    A regular file costs two scans, the plan's survey and the caller's, and is never held in memory.
    """
    _check_options(source)
    if source.table is not None:
        return session.sql(_query(stack(session, source, [_warehouse_part(session, source)]), plan))
    paths = matching_files(source)
    # A failed scan would abort the caller's transaction, so files are surveyed outside it.
    with session.cursor() as connection, TemporaryDirectory(prefix="seg_") as scratch:

        def open_part(number: int, as_is: bool) -> Part:
            copy = Path(scratch, str(number))
            return _file_part(connection, paths[number], source, columns, copy, as_is)

        parts = [open_part(number, as_is=True) for number in range(len(paths))]
        try:
            watched = [_watch_for_totals(part, columns) for part in parts]
            sql = _query(stack(connection, source, watched), plan)
        except IrregularFileError:
            parts = [
                open_part(number, as_is=False) if part.header_sql else part
                for number, part in enumerate(parts)
            ]
            parts = [without_totals(connection, part, columns) for part in parts]
            sql = _query(stack(connection, source, parts), plan)
        if not any(Path(scratch).iterdir()):
            return session.sql(sql)
        # The copies are about to be deleted.
        kept = f"seg_read_{uuid4().hex}"
        session.execute(f"create temporary table {kept} as {sql}")
        return session.sql(f"select * from {kept}")


def _watch_for_totals(part: Part, columns: Sequence[Column]) -> Part:
    """The part, with any row that is labelled like a total counting as irregular."""
    is_labelled = f"{label_sql(part, columns)} is not null"
    return replace(part, irregular_sql=f"({part.irregular_sql or 'false'} or {is_labelled})")


def _query(table: Table, plan: Callable[[Table], Mapping[str, str]]) -> str:
    # Naming the columns outside the query keeps a user's name from shadowing one of ours.
    outputs = plan(table)
    return (
        f"select * from (select {', '.join(outputs.values())} from ({table.sql})) "
        f"as parsed({', '.join(map(identifier, outputs))})"
    )


def _check_options(source: Source) -> None:
    if (source.path is None) == (source.table is None):
        raise InputError(
            f"Set exactly one of {source.option('path')} and {source.option('table')}."
        )
    if source.decimal_separator not in (None, ".", ","):
        raise InputError(
            f'{source.option("decimal_separator")} must be "." or ","; '
            f'got "{source.decimal_separator}".'
        )
    try:
        "".encode(source.encoding or "utf-8")
    except LookupError:
        raise InputError(
            f"{source.option('encoding')} must name an encoding, such as cp1252 or utf-16; "
            f'got "{source.encoding}".'
        ) from None


def matching_files(source: Source) -> list[Path]:
    path = Path(str(source.path)).expanduser()
    if path.is_file():
        return [path]
    if path.is_dir():
        raise InputError(
            f"{path} is a folder. Set {source.option('path')} to a file, or to a glob such as "
            f"{path / '*.csv'}."
        )
    matches = sorted(map(Path, glob.glob(str(path), recursive=True)))
    # A spreadsheet that is open has a lock file beside it.
    files = [match for match in matches if match.is_file() and not match.name.startswith("~$")]
    if not files:
        start = "" if path.is_absolute() else f", which is taken from {Path.cwd()}"
        raise InputError(f"No file matches {path}. Check {source.option('path')}{start}.")
    return files


def _warehouse_part(session: "DuckDBPyConnection", source: Source) -> Part:
    name = str(source.table)
    if not table_exists(session, name):
        where = f" Check {source.setting}." if source.setting else ""
        raise InputError(f"The table {name} does not exist in this database.{where}")
    return _typed_part(session, name, name)


def _typed_part(connection: "DuckDBPyConnection", label: str, scan_sql: str) -> Part:
    described = connection.execute(f"describe select * from {scan_sql}").fetchall()
    cells = tuple(f"cell_{position}" for position in range(len(described)))
    return Part(
        label,
        f"(select * from {scan_sql}) as cells({', '.join(cells)})",
        names=tuple(name.strip() for name, *_ in described),
        cells=cells,
        types=tuple(sql_type for _, sql_type, *_ in described),
    )


def _file_part(
    connection: "DuckDBPyConnection",
    path: Path,
    source: Source,
    columns: Sequence[Column],
    copy: Path,
    as_is: bool,
) -> Part:
    if path.suffix.lower() in _PARQUET_SUFFIXES:
        return _parquet_part(connection, path)
    left_out: list[Row] = []
    if path.suffix.lower() in workbook.SUFFIXES:
        sheet = workbook.copy_sheet(path, source, columns, copy, left_out)
        part = _text_part(path, sheet.scan_sql, sheet.header, sheet.numeric_positions)
        return replace(part, skipped_count=len(left_out))
    file = delimited.inspect(path, source, columns)
    for column in applicable(columns, file.header.cells):
        # A wrong name is the likelier cause of whatever else would fail below.
        find_column(list(file.header.names.values()), column, str(path))
    if as_is:
        return replace(
            _text_part(path, delimited.scan_as_is(file, source, copy), file.header, set()),
            irregular_sql=delimited.is_irregular_sql(file),
            header_sql=delimited.is_header_sql(file),
        )
    rows = delimited.regular_rows(file, source, left_out)
    scan_sql = delimited.write_copy(rows, len(file.header.cells), copy)
    return replace(_text_part(path, scan_sql, file.header, set()), skipped_count=len(left_out))


def _parquet_part(connection: "DuckDBPyConnection", path: Path) -> Part:
    import duckdb

    # Unless told, DuckDB takes a file's smallest and largest numbers as proof that none is NaN.
    options = "hive_partitioning = false, binary_as_string = true, can_have_nan = true"
    scan_sql = f"read_parquet({path_literal(path)}, {options})"
    try:
        return _typed_part(connection, str(path), scan_sql)
    except duckdb.Error as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"{path} cannot be read as Parquet: {reason}") from None


def _text_part(path: Path, scan_sql: str, header: Header, numeric: set[int]) -> Part:
    return Part(
        str(path),
        scan_sql,
        names=tuple(header.names.values()),
        cells=tuple(
            f"cast(nullif(cell_{at}, '') as double)" if at in numeric else f"cell_{at}"
            for at in header.names
        ),
        types=tuple("DOUBLE" if at in numeric else "VARCHAR" for at in header.names),
    )
