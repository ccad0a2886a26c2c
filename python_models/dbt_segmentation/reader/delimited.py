"""Reads CSV and its kin.

DuckDB scans a regular file, with nothing sniffed and no tolerance. Anything else streams through
Python's csv module once, into a regular copy.
"""

import codecs
import csv
import gzip
import re
import zlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from operator import itemgetter
from pathlib import Path
from typing import Any

from dbt_segmentation.errors import InputError
from dbt_segmentation.reader.layout import (
    HEAD_ROWS,
    Header,
    Row,
    data_rows,
    find_header,
    might_not_be_data_sql,
)
from dbt_segmentation.reader.names import listed
from dbt_segmentation.reader.request import Column, Source
from dbt_segmentation.reader.sql import PADDING, literal, path_literal

_SEPARATORS = (",", ";", "\t", "|")
# Enough to tell the header from any row of data.
_NAMES_COMPARED = 8
_LONGEST_ROW = 2_000_000
# No cell is null to DuckDB. If empty ones were, it would forgive a row with a surplus empty cell,
# which is how a shifted row can look.
_NEVER_A_CELL = "\x01\x02"
_is_well_quoted = re.compile(r' *(?:"(?:[^"]|"")*"|[^" ].*|)').fullmatch


@dataclass(frozen=True)
class TextFile:
    """A delimited file, as its first rows describe it."""

    path: Path
    separator: str
    header: Header


def inspect(path: Path, source: Source, columns: Sequence[Column]) -> TextFile:
    """Finds the separator and the header from the file's first lines."""
    with _lines(path, source) as lines:
        head = list(islice(lines, HEAD_ROWS))
    if "\0" in head[0]:
        raise _undecodable(path, source)
    # Excel's convention: a first line such as sep=; states the separator.
    before, _, stated = head[0].rstrip("\r\n").strip('"').lower().partition("sep=")
    is_stated = not before and len(stated) == 1
    candidates = []
    for separator in [stated] if is_stated else _SEPARATORS:
        try:
            rows = list(_split(head, separator))
        except csv.Error:
            raise InputError(f"{path} has a cell of over {_LONGEST_ROW:,} characters.") from None
        if header := find_header([[], *rows[1:]] if is_stated else rows, columns):
            candidates.append((_fitness(header, rows), TextFile(path, separator, header)))
    if not candidates:
        raise InputError(f"{path} is empty.")
    return max(candidates, key=itemgetter(0))[1]


def _fitness(header: Header, rows: Sequence[Row]) -> tuple[int, ...]:
    """Ranks a separator by the names that it finds, then by how table-like it makes the rows."""
    widths = [len(row) for row in rows[header.position :] if row]
    is_even = 2 * widths.count(len(header.cells)) > len(widths) and len(header.cells) > 1
    # Commas are common inside names. The other separators are not.
    is_whole = not set("".join(header.cells)) & set(_SEPARATORS[1:])
    return -header.missing_count, is_even, is_whole, len(header.cells)


def scan_as_is(file: TextFile, source: Source, copy: Path) -> str:
    """A scan of the header and the rows as they stand, which fails if they are not regular.

    Only a file with titles, or in another encoding, is first copied, line by line.

    The header is parsed as a row and then filtered out, because DuckDB, when told to skip a line,
    can skip the whole file without an error. It is also left to find the line end: given CRLF, it
    fails on files that have it.
    """
    path = file.path
    is_utf8 = codecs.lookup(source.encoding or "utf-8").name.startswith("utf-8")
    if file.header.position or not is_utf8:
        with _lines(path, source) as lines, copy.open("w", encoding="utf-8", newline="") as stream:
            _skip_rows(lines, file.separator, file.header.position)
            stream.writelines(lines)
        path = copy
    return _scan_sql(path, len(file.header.cells), f"delim = {literal(file.separator)}")


def is_header_sql(file: TextFile) -> str:
    named = list(file.header.names)[:_NAMES_COMPARED]
    return " and ".join(f"cell_{at} = {literal(file.header.cells[at])}" for at in named)


def is_irregular_sql(file: TextFile) -> str:
    """True of every scanned row that `regular_rows` could drop or read otherwise."""
    cells = [f"cell_{position}" for position in range(len(file.header.cells))]
    has_tab = f"contains(concat({', '.join(cells)}), chr(9))" if file.separator == "\t" else "false"
    return f"{might_not_be_data_sql(cells, file.header)} or {has_tab}"


def regular_rows(file: TextFile, source: Source, left_out: list[Row]) -> Iterator[Row]:
    """The file's data rows. Refuses those whose cells may have moved to the wrong column."""
    width = len(file.header.cells)
    with _lines(file.path, source) as lines:
        skipped = _skip_rows(lines, file.separator, file.header.position + 1)
        # Titles may hold stray quotes. In the data, one could swallow the rows that follow it.
        below = _without_marks(lines)
        if file.separator == "\t" and width > 2:
            below = _with_quotes_escaped(below, width)
        reader = _split(below, file.separator, strict=True)
        line, suspect, last_cell_can_be_empty = 0, None, False
        try:
            for row in data_rows(reader, file.header, left_out):
                line = reader.line_num
                if len(row) == width:
                    last_cell_can_be_empty = last_cell_can_be_empty or not row[-1]
                elif len(row) > width and "".join(row[width:]).strip(PADDING):
                    raise _shifted(file, skipped + line, row)
                elif len(row) > width and row[width - 1]:
                    suspect = suspect or _shifted(file, skipped + line, row)
                yield row
        except csv.Error:
            raise InputError(
                f"{file.path} has a stray or unclosed quote on line {skipped + line + 1} or soon "
                'after. Put the cell in quotes, and write each quote inside it twice ("").'
            ) from None
    # A surplus empty cell is a trailing separator, unless a shift could have pushed it out.
    if suspect and last_cell_can_be_empty:
        raise suspect


def write_copy(rows: Iterable[Row], width: int, copy: Path) -> str:
    """Writes the rows, cut or padded to the width, and returns a scan of them."""
    with copy.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, quoting=csv.QUOTE_ALL, lineterminator="\n")
        writer.writerows(
            row if len(row) == width else [*row, *[""] * width][:width] for row in rows
        )
    return _scan_sql(copy, width, r"delim = ',', new_line = '\n'")


def _split(lines: Iterable[str], separator: str, *, strict: bool = False) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _skip_rows(lines: Iterator[str], separator: str, count: int) -> int:
    """Consumes that many rows, and returns how many lines they took."""
    reader = _split(lines, separator)
    deque(islice(reader, count), maxlen=0)
    return int(reader.line_num)


def _without_marks(lines: Iterable[str]) -> Iterator[str]:
    """Files that were joined end to end keep a byte-order mark before each header."""
    return (line.removeprefix("\ufeff") for line in lines)


def _with_quotes_escaped(lines: Iterable[str], width: int) -> Iterator[str]:
    """Tab-separated files often escape nothing. On a line that is a whole row, a quote is text.

    A quote left open could begin a cell of several lines, unless the next line is a row too.
    """
    for line, following in pairwise(chain(lines, [""])):
        is_row = '"' in line and line.count("\t") == width - 1
        if is_row and (
            line.count('"') % 2 == 0 or not following or following.count("\t") >= width - 1
        ):
            line = "\t".join(
                cell if _is_well_quoted(cell) else '"' + cell.replace('"', '""') + '"'
                for cell in line.rstrip("\r\n").split("\t")
            )
        yield line


def _scan_sql(path: Path, width: int, dialect: str) -> str:
    columns = ", ".join(f"'cell_{position}': 'varchar'" for position in range(width))
    return (
        f"read_csv({path_literal(path)}, auto_detect = false, header = false, "
        f"columns = {{{columns}}}, {dialect}, "
        f"""quote = '"', escape = '"', comment = '', nullstr = '{_NEVER_A_CELL}', """
        f"encoding = 'utf-8', compression = '{'gzip' if _is_gzip(path) else 'none'}', "
        f"strict_mode = true, null_padding = false, ignore_errors = false, "
        f"hive_partitioning = false, max_line_size = {_LONGEST_ROW})"
    )


def _is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


@contextmanager
def _lines(path: Path, source: Source) -> Iterator[Iterator[str]]:
    """The file's lines, decoded, with their ends and without a byte-order mark."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_ROW))
    opener = gzip.open if _is_gzip(path) else open
    try:
        with opener(path, "rt", encoding=source.encoding or "utf-8", newline="") as stream:
            yield chain([stream.readline().removeprefix("\ufeff")], stream)
    except UnicodeError:
        raise _undecodable(path, source) from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} cannot be read: {error}.") from None


def _undecodable(path: Path, source: Source) -> InputError:
    return InputError(
        f"{path} is not {source.encoding or 'UTF-8'} text. Set {source.option('encoding')} to the "
        "encoding it was saved in, such as cp1252 or utf-16."
    )


def _shifted(file: TextFile, line: int, row: Row) -> InputError:
    return InputError(
        f"{file.path} has {len(row)} cells on line {line} but {len(file.header.cells)} in its "
        f"header: {listed(row, 6)}. Put quotes around any value that holds {file.separator!r}."
    )
