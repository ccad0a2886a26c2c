"""Tells a file's header and data from its titles, blank rows and notes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from dbt_segmentation.reader.names import applicable, name_key
from dbt_segmentation.reader.request import Column, Kind
from dbt_segmentation.reader.sql import PADDING, full_match

Row = Sequence[str]

# The header is looked for among this many rows.
HEAD_ROWS = 200

# Both Python and DuckDB read these patterns.
_TOTALS = (
    "(?:grand |sub[ -]?)?totals?|sum|average|total g[eé]n[eé]ral|total geral|totale|totaal|summe|"
    "summa|suma|gesamt|gesamtsumme|gesamtergebnis|zwischensumme|razem|toplam|итого|всего|"
    "合计|总计|合計|総計|小計|합계|총계|소계"
)
_NOTES = (
    "(?:report |file )?(?:generated|exported|printed|downloaded|created|prepared)(?: .*|:.*)?|"
    "end of .*|page [0-9].*|(?:sources?|notes?|rows|records|count) ?:.*|(?:copyright|©|#) .*|"
    "[(]?[0-9]+ (?:rows?|records?)(?:[ ()].*)?"
)
_RULE = "[-=*_~`]{3,}"
TOTAL_LABEL = f"(?i)[{PADDING}]*(?:(?:{_TOTALS})(?:[ :(].*)?|.* (?:total|average):?)[{PADDING}]*"
_is_labelled = re.compile(TOTAL_LABEL).fullmatch
_is_rule = re.compile(_RULE).fullmatch
_is_note = re.compile(f"(?i){_NOTES}").fullmatch


@dataclass(frozen=True)
class Header:
    """A file's header row, and how well it fits the columns asked for."""

    position: int
    cells: tuple[str, ...]
    # The named columns, and the unnamed ones that hold values, by position.
    names: dict[int, str]
    titles: frozenset[tuple[str, ...]]
    missing_count: int
    has_dates: bool


def find_header(head: Sequence[Row], columns: Sequence[Column]) -> Header | None:
    """The first row that holds the required columns, or the nearest to that; None if all are blank.

    Where no name helps, it is the first row that fills most of the table's width.
    """
    rows = {position: row for position, row in enumerate(head) if _filled(row)}
    if not rows:
        return None
    missing = {position: _missing_count(row, columns) for position, row in rows.items()}
    position = min(rows, key=missing.__getitem__)
    if missing[position] == _missing_count([], columns):
        counts = Counter(len(_filled(row)) for row in rows.values())
        usual = max(counts, key=lambda count: counts[count] * count)
        position = next(at for at, row in rows.items() if _could_head(row, usual))
    cells = tuple(head[position])
    below = head[position + 1 :]
    return Header(
        position=position,
        cells=cells,
        names={
            at: cell.strip(PADDING) or f"column_{at + 1}"
            for at, cell in enumerate(cells)
            if cell.strip(PADDING) or any(_filled(row[at : at + 1]) for row in below)
        },
        titles=frozenset(_filled(row) for row in head[:position]),
        missing_count=missing[position],
        has_dates=any(column.kind is Kind.TIMESTAMP and column.required for column in columns),
    )


def data_rows(rows: Iterable[Row], header: Header, left_out: list[Row]) -> Iterator[Row]:
    """The rows below the header that are data or totals. `left_out` gets the rest, but for blanks.

    A row that could be a note is one only if no data follows it.
    """
    repeats = header.titles | {_filled(header.cells)}
    repeat_starts = {cells[0] for cells in repeats if cells}
    held: list[Row] = []
    follows_gap = False
    for row in rows:
        first = (row[0].strip(PADDING) if row else "") or "".join(_filled(row)[:1])
        if not first:
            follows_gap = True
        elif (first in repeat_starts and _filled(row) in repeats) or (
            _is_rule(first) and not "".join(row).strip(PADDING + first)
        ):
            left_out.append(row)
            follows_gap = True
        elif _could_be_note(row, first, header, follows_gap or bool(held)):
            held.append(row)
        elif _is_labelled(first):
            # Notes may stand on either side of a total.
            yield row
            follows_gap = follows_gap or header.has_dates
        else:
            yield from held
            yield row
            held, follows_gap = [], False
    left_out += held


def might_not_be_data_sql(cells: Sequence[str], header: Header) -> str:
    """A cheap SQL test, true of every row that `data_rows` could drop and of few others.

    It reads every cell, so DuckDB checks the encoding of every column.
    """
    first = "coalesce(" + "".join(f"nullif({cell}, ''), " for cell in cells) + "'')"
    repeated = [filled[0] for filled in (_filled(header.cells), *header.titles) if filled]
    starts = "|".join([_NOTES, _RULE, *map(_as_pattern, repeated)])
    is_lone = f"strlen(trim(concat({', '.join(cells)}))) <= strlen({first})"
    return (
        f"case when {full_match(first, f'(?i)[{PADDING}]*(?:{starts})?[{PADDING}]*')} then true "
        f"when {cells[0]} < '!' or {cells[-1]} < '!' then {is_lone} else false end"
    )


def _missing_count(row: Row, columns: Sequence[Column]) -> int:
    wanted = {name_key(column.source) for column in applicable(columns, row) if column.required}
    return len(wanted - set(map(name_key, row)))


def _as_pattern(text: str) -> str:
    # After a byte-order mark, as in files joined end to end, a cell keeps its quotes.
    return '"?' + "".join(f"\\x{{{ord(character):x}}}" for character in text) + '"?'


def _filled(row: Row) -> tuple[str, ...]:
    return tuple(text for cell in row if (text := cell.strip(PADDING)))


def _could_head(row: Row, usual_count: int) -> bool:
    count = len(_filled(row))
    # The one name that a header often lacks is that of an index in its first column.
    lacks_first_name = len(row) == usual_count == count + 1 and not _filled(row[:1])
    return count >= usual_count or lacks_first_name or count > max(2, usual_count * 0.7)


def _could_be_note(row: Row, first: str, header: Header, follows_gap: bool) -> bool:
    if len(header.names) == 1:
        return False
    if len(row) > 2 and row[0] and row[1] and row[2]:
        return False
    count = len(_filled(row))
    if _is_note(first):
        return count == 1 or (count == 2 and len(header.names) > 2)
    word_count = len(first.split())
    # A total whose formulas were never calculated has nothing beside its label.
    if follows_gap or (_is_labelled(first) and "total" in first.lower()):
        return count == 1 and (word_count > 1 or first.rstrip(":").isalpha())
    # In a table of customers, a full-width row could be a long name without details.
    return count == 1 and word_count > 3 and (len(row) == 1 or header.has_dates)
