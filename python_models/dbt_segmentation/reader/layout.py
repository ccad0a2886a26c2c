"""Tells a file's header and data from its titles, blank rows, totals and notes."""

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
TOTAL_PHRASE = f"(?i)(?:{_TOTALS})(?:[ :(].*)?|.* total:?"
_is_total_label = re.compile(
    f"(?i)(?:{_TOTALS})(?: (?:sales|revenue|amount|orders|customers|result)| ?[(].*[)])? ?:?"
).fullmatch
_is_total_phrase = re.compile(TOTAL_PHRASE).fullmatch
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
    date_position: int | None
    id_position: int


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
        date_position=_position(cells, columns, Kind.TIMESTAMP),
        id_position=_position(cells, columns, Kind.ID) or 0,
    )


def data_rows(rows: Iterable[Row], header: Header) -> Iterator[Row]:
    """The rows below the header that are data. One pass, holding only a possible footer.

    A row that could be either is a footer only if no data follows it.
    """
    repeats = header.titles | {_filled(header.cells)}
    repeat_starts = {cells[0] for cells in repeats if cells}
    held: list[Row] = []
    follows_gap = False
    for row in rows:
        first = (row[0].strip(PADDING) if row else "") or "".join(_filled(row)[:1])
        if (
            not first
            or (first in repeat_starts and _filled(row) in repeats)
            or (_is_rule(first) and not "".join(row).strip(PADDING + first))
            or _is_dateless_total(row, first, header)
        ):
            follows_gap = True
        elif _could_be_footer(row, first, header, follows_gap or bool(held)):
            held.append(row)
        else:
            yield from held
            yield row
            held, follows_gap = [], False


def might_not_be_data_sql(cells: Sequence[str], header: Header) -> str:
    """A cheap SQL test, true of every row that `data_rows` could drop and of few others.

    It reads every cell, so DuckDB checks the encoding of every column.
    """
    first = "coalesce(" + "".join(f"nullif({cell}, ''), " for cell in cells) + "'')"
    repeated = [filled[0] for filled in (_filled(header.cells), *header.titles) if filled]
    starts = "|".join([TOTAL_PHRASE, _NOTES, _RULE, *map(_as_pattern, repeated)])
    is_lone = f"strlen(trim(concat({', '.join(cells)}))) <= strlen({first})"
    return (
        f"case when {full_match(first, f'[{PADDING}]*(?:{starts})?[{PADDING}]*')} then true "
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


def _cell(row: Row, position: int) -> str:
    return row[position].strip(PADDING) if position < len(row) else ""


def _could_head(row: Row, usual_count: int) -> bool:
    count = len(_filled(row))
    # The one name that a header often lacks is that of an index in its first column.
    lacks_first_name = len(row) == usual_count == count + 1 and not _cell(row, 0)
    return count >= usual_count or lacks_first_name or count > max(2, usual_count * 0.7)


def _position(cells: Row, columns: Sequence[Column], kind: Kind) -> int | None:
    keys = [name_key(cell) for cell in cells]
    wanted = [
        name_key(column.source) for column in columns if column.kind is kind and column.required
    ]
    return next((keys.index(key) for key in wanted if key in keys), None)


def _is_dateless_total(row: Row, first: str, header: Header) -> bool:
    """A customer may be called Total, but then the row has a date."""
    if header.date_position is None:
        return False
    date = _cell(row, header.date_position)
    if not date:
        return bool(_is_total_label(first))
    return date == first and bool(_is_total_phrase(first))


def _could_be_footer(row: Row, first: str, header: Header, follows_gap: bool) -> bool:
    if len(header.names) == 1:
        return False
    if _is_total_phrase(first):
        if header.date_position is not None:
            is_keyless = not _cell(row, header.date_position)
        else:
            is_keyless = _cell(row, header.id_position) in ("", first)
        has_words = any(cell.isalpha() for cell in _filled(row)[1:])
        if is_keyless and (_is_total_label(first) or (follows_gap and not has_words)):
            return True
    if len(row) > 2 and row[0] and row[1] and row[2]:
        return False
    count = len(_filled(row))
    if _is_note(first):
        return count == 1 or (count == 2 and len(header.names) > 2)
    word_count = len(first.split())
    if follows_gap:
        return count == 1 and (word_count > 1 or first.isalpha())
    # In a table of customers, a full-width row could be a long name without details.
    return count == 1 and word_count > 3 and (len(row) == 1 or header.date_position is not None)
