"""Leaves out a file's totals: the rows that are labelled as such and add up other rows.

The label alone proves nothing, since a customer may be called Total or Suma.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from dbt_segmentation.arrays import Floats, Mask
from dbt_segmentation.reader.layout import TOTAL_LABEL
from dbt_segmentation.reader.names import applicable, name_key
from dbt_segmentation.reader.number_text import Trait, plain_sql
from dbt_segmentation.reader.request import Column, Kind
from dbt_segmentation.reader.sql import full_match, trimmed
from dbt_segmentation.reader.table import Part

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# Totals are often rounded, or summed before their rows were.
_TOLERANCE = 0.001
# A total reaches to either end of the file, or past at most this many blocks.
_REACH = 100


def label_sql(part: Part, columns: Sequence[Column]) -> str:
    """The word that marks a row as a possible total, in its first filled cell or in an id."""
    filled = ", ".join(f"nullif(cast({cell} as varchar), '')" for cell in part.cells)
    ids = [cell for cell in _cells(part, columns, Kind.ID) if cell != part.cells[0]]
    texts = [f"coalesce({filled})", *(f"cast({cell} as varchar)" for cell in ids)]
    cases = [f"when {full_match(text, TOTAL_LABEL)} then {text}" for text in texts]
    return f"(case {' '.join(cases)} end)"


def without_totals(connection: "DuckDBPyConnection", part: Part, columns: Sequence[Column]) -> Part:
    """The part less its totals. Costs a pass, and another if any row is labelled."""
    label = label_sql(part, columns)
    dates = _cells(part, columns, Kind.TIMESTAMP)
    keys = _cells(part, columns, Kind.ID) + dates
    digits = ", ".join(f"bool_or({_has_digit(cell)})" for cell in part.cells)
    (has_digits,) = connection.execute(
        f"select {digits} from {part.scan_sql} where {label} is not null"
    ).fetchall()
    cells = [
        cell for cell, has in zip(part.cells, has_digits, strict=True) if has and cell not in keys
    ]
    if not cells:
        return part
    # Money is a cell, or a quantity times a price. The decimal mark is not settled yet.
    money = [[cell] for cell in _cells(part, columns, Kind.MONEY)]
    if factors := _cells(part, columns, Kind.FACTOR):
        money.append(factors)
    figures = [
        " * ".join(_figure(cell, mark) for cell in product)
        for mark in ".,"
        for product in [*money, *([cell] for cell in cells)]
    ]
    # Each labelled row is a block, and so is each run of rows between them.
    blocks = connection.execute(
        f"""
        select
            min(row_number), min(label), bool_and(not {_has_digit(dates[0] if dates else "0")}),
            [{", ".join(f"[coalesce(sum({each}), 0), count({each})]" for each in figures)}]
        from (
            select *, {label} as label, row_number() over () as row_number,
                count(label) over (rows unbounded preceding) as labels_so_far
            from {part.scan_sql}
        )
        group by labels_so_far, label is null
        order by 1
        """
    ).fetchall()
    if not (totals := _find_totals(blocks, len(money))):
        return part
    is_kept = f"row_number() over () not in ({', '.join(str(blocks[at][0]) for at in totals)})"
    return replace(
        part,
        scan_sql=f"(select * from {part.scan_sql} qualify {is_kept})",
        skipped_count=part.skipped_count + len(totals),
    )


def _find_totals(blocks: Sequence[Any], money_count: int) -> list[int]:
    """The blocks that are totals. Rows with one label are either all totals or all data."""
    _, labels, is_undated, figures = zip(*blocks, strict=True)
    # By block, decimal mark and figure: a sum and a count.
    amounts = np.array(figures, dtype=np.float64).reshape(len(blocks), 2, -1, 2)
    amounts[~np.isfinite(amounts)] = 0
    is_data = np.array([label is None for label in labels])
    places = defaultdict(list)
    for at in np.flatnonzero(~is_data).tolist():
        places[labels[at]].append(at)
    totals: dict[int, int] = {}
    running = _running(amounts, is_data)
    # Smallest first, so that a customer called Suma is back in the sums before a total needs her.
    for label in sorted(places, key=lambda each: np.abs(amounts[places[each], ..., 0]).max()):
        is_mean = "average" in label.lower()
        spans = {
            at: _rows_added(amounts, running, at, money_count, is_mean) for at in places[label]
        }
        if all(spans.values()):
            totals |= spans
        else:
            is_data[places[label]] = True
            running = _running(amounts, is_data)
    # A row may equal one neighbour by chance. That is ruled out where an order's date is missing,
    # or where the totals account for every row.
    is_proven = any(count > 1 or is_undated[at] for at, count in totals.items())
    return list(totals) if is_proven or len(totals) >= running[-1, ..., 1].max() else []


def _running(amounts: Floats, is_data: Mask) -> Floats:
    """The sums of the data before each block, and then of all of it."""
    counted = amounts * is_data[:, None, None, None]
    return np.concatenate([np.zeros_like(amounts[:1]), counted.cumsum(axis=0)])


def _rows_added(amounts: Floats, running: Floats, at: int, money_count: int, is_mean: bool) -> int:
    """How many rows above, below or around a labelled row give its money or its largest figure.

    Small figures, such as counts and flags, too often add up by chance.
    """
    starts = np.concatenate([running[:1], running[max(at - _REACH, 0) : at]])
    ends = np.concatenate([running[at : at + _REACH], running[-1:]])
    spans = np.concatenate([running[at] - starts, ends - running[at], running[-1:]])
    sums, counts, own = spans[..., 0], spans[..., 1], amounts[at, ..., 0]
    decides = np.abs(own) >= np.abs(own[:, money_count:]).max(axis=1, keepdims=True)
    decides[:, :money_count] = True
    if is_mean:
        is_near = np.isclose(sums / np.maximum(counts, 1), own, rtol=_TOLERANCE, atol=0.5)
    else:
        is_near = np.isclose(sums, own, rtol=_TOLERANCE)
    return int(counts[is_near & decides & (own != 0)].max(initial=0))


def _cells(part: Part, columns: Sequence[Column], kind: Kind) -> list[str]:
    cells = dict(zip(map(name_key, part.names), part.cells, strict=True))
    keys = [name_key(each.source) for each in applicable(columns, part.names) if each.kind is kind]
    return [cells[key] for key in keys if key in cells]


def _has_digit(cell: str) -> str:
    return f"coalesce(regexp_matches(cast({cell} as varchar), '[0-9]'), false)"


def _figure(cell: str, mark: str) -> str:
    text = trimmed(f"cast({cell} as varchar)")
    # In 12.50, the point cannot set off thousands.
    misfits = full_match(text, rf".*\d[{'.,'.replace(mark, '')}]\d\d?\D*")
    return f"if({misfits}, null, try_cast({plain_sql(text, mark, Trait.DECORATED)} as double))"
