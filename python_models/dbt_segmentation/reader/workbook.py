"""Reads one sheet of a spreadsheet, cell by cell, so that a mixed column loses no value."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from dbt_segmentation.errors import InputError
from dbt_segmentation.reader.delimited import write_copy
from dbt_segmentation.reader.layout import HEAD_ROWS, Header, Row, data_rows, find_header
from dbt_segmentation.reader.names import listed, name_key
from dbt_segmentation.reader.request import Column, Source

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

_ROWS_AT_ONCE = 10_000
_could_be_thousands = re.compile(r"-?[1-9]\d{0,2}\.\d{3}").fullmatch


class _Figure(str):
    """The text of a cell that the sheet stores as a number."""


@dataclass(frozen=True)
class SheetCopy:
    """A sheet's data rows, saved for DuckDB, and the positions that hold only number cells."""

    scan_sql: str
    header: Header
    numeric_positions: set[int]


def copy_sheet(
    path: Path, source: Source, columns: Sequence[Column], copy: Path, left_out: list[Row]
) -> SheetCopy:
    """Copies the sheet that is named, or else the only one that holds the columns."""
    import fastexcel

    try:
        book = fastexcel.read_excel(path)
        name, header = _choose_sheet(book, path, source, columns)
        rows = islice(_rows(book, name), header.position + 1, None)
        kinds: set[tuple[int, type]] = set()
        scan_sql = write_copy(
            _noting_kinds(data_rows(rows, header, left_out), kinds), len(header.cells), copy
        )
    except fastexcel.FastExcelError as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"{path} cannot be read as a spreadsheet: {reason}.") from None
    numeric = {at for at, kind in kinds if kind is _Figure and (at, str) not in kinds}
    return SheetCopy(scan_sql, header, numeric)


def _choose_sheet(
    book: Any, path: Path, source: Source, columns: Sequence[Column]
) -> tuple[str, Header]:
    headers = {}
    for name in _candidates(book.sheet_names, path, source):
        sheet = book.load_sheet(
            name, header_row=None, skip_rows=0, n_rows=HEAD_ROWS, dtypes="string"
        )
        head = [[cell or "" for cell in row] for row in _cells(sheet.to_arrow())]
        is_offered = sheet.visible == "visible" or source.sheet is not None
        if is_offered and (header := find_header(head, columns)):
            headers[name] = header
    if not headers:
        raise InputError(f"{path} is empty.")
    fitting = [name for name, header in headers.items() if not header.missing_count]
    if len(fitting) > 1:
        raise InputError(
            f"{path} has several sheets that could be meant: {listed(fitting)}. "
            f"Set {source.option('sheet')} to one of them."
        )
    return min(headers.items(), key=lambda entry: entry[1].missing_count)


def _candidates(names: list[str], path: Path, source: Source) -> list[str]:
    if source.sheet is None:
        return names
    wanted = str(source.sheet)
    matches = [name for name in names if name_key(name) == name_key(wanted)]
    if not matches:
        raise InputError(
            f'{path} has no sheet "{wanted}". '
            f"Set {source.option('sheet')} to one of {listed(names)}."
        )
    return [wanted] if wanted in matches else matches


def _rows(book: Any, name: str) -> Iterator[Row]:
    """Every row as text, number cells at full precision.

    fastexcel gives a column one type, so the sheet is loaded as three. Text cells are null only
    as booleans, which tells the text "1.234" from the number.
    """
    load = partial(book.load_sheet, name, header_row=None, skip_rows=0)
    texts, errors = load(dtypes="string").to_arrow_with_errors()
    views = [texts, load(dtypes="float").to_arrow(), load(dtypes="boolean").to_arrow()]
    # A failed formula loads as an empty cell, and must not pass for one.
    failed = defaultdict(list)
    for error in errors.errors if errors else ():
        failed[error.offset_position[0]].append(error.offset_position[1])
    for start in range(0, texts.num_rows, _ROWS_AT_ONCE):
        rows = zip(*(_cells(view.slice(start, _ROWS_AT_ONCE)) for view in views), strict=True)
        for number, row in enumerate(rows, start):
            cells = list(map(_cell_text, *row))
            for position in failed.get(number, ()):
                cells[position] = "#ERROR!"
            yield cells


def _cells(batch: Any) -> Iterator[tuple[Any, ...]]:
    return zip(*(column.to_pylist() for column in batch.columns), strict=True)


def _cell_text(text: str | None, number: float | None, truth: bool | None) -> str:
    if number is None or truth is None or text in ("true", "false"):
        return text or ""
    # A sheet keeps fifteen digits. Written with an exponent, a longer id is seen to be rounded.
    digits = repr(number).removesuffix(".0") if abs(number) < 1e15 else f"{number:.14E}"
    # Among text cells, a fourth decimal keeps 1.234 from being taken for a thousand and more.
    return _Figure(f"{digits}0" if _could_be_thousands(digits) else digits)


def _noting_kinds(rows: Iterator[Row], kinds: set[tuple[int, type]]) -> Iterator[Row]:
    for row in rows:
        kinds.update((position, type(cell)) for position, cell in enumerate(row) if cell)
        yield row
