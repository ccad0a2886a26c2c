"""Finds the user's columns by name, ignoring case, spaces, hyphens and underscores."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from dbt_segmentation.errors import InputError
from dbt_segmentation.reader.request import Column

_IGNORED = re.compile(r"[-\s_\u200b\ufeff]+")
_LONGEST_SHOWN = 40
_MOST_NAMES_SHOWN = 30


@lru_cache(maxsize=4096)
def name_key(name: str | None) -> str:
    """What is left of a name once case, spaces, hyphens and underscores are ignored."""
    return _IGNORED.sub("", unicodedata.normalize("NFKC", name or "").casefold())


def listed(values: Sequence[object], most: int = _MOST_NAMES_SHOWN) -> str:
    """The first few values, quoted and cut short, for a message."""
    texts = [" ".join(str(value).splitlines()) for value in values[:most]]
    shown = [text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…" for text in texts]
    rest = f" and {len(values) - most} more" if len(values) > most else ""
    return ", ".join(f'"{text}"' for text in shown) + rest


def applicable(columns: Sequence[Column], names: Sequence[str]) -> list[Column]:
    """The columns to look for among these names, with `aliases` and `unless` settled."""
    keys = set(map(name_key, names))
    # The choice between a column and its stand-ins is made once, so every file must follow it.
    stand_ins = [column for column in columns if column.unless]
    present = {each.unless for each in stand_ins if name_key(each.unless) in keys}
    needed = {each.unless for each in stand_ins if each.required}
    replaced = {each.unless for each in stand_ins if name_key(each.source) in keys}
    chosen = present | (needed - replaced)
    settled = []
    for column in columns:
        if column.source is None or column.unless in chosen:
            continue
        aliases = [alias for alias in column.aliases if name_key(alias) in keys]
        sources = aliases if aliases and name_key(column.source) not in keys else [column.source]
        required = column.required or column.source in chosen
        settled += [replace(column, source=source, required=required) for source in sources]
    return settled


def refuse_numbering(columns: Sequence[Column]) -> None:
    """For a source whose rows have no order, and would get other numbers in the next build."""
    for column in columns:
        if column.source is None:
            raise InputError(
                f"{column.setting or 'id'} can be false only for a file on DuckDB, whose rows "
                "keep their order. Name a column of ids."
            )


def distinct(names: Sequence[str]) -> list[str]:
    """Numbers the repeats of a name, since SQL would take them for one column."""
    taken: dict[str, str] = {}
    for name in names:
        candidate, number = name, 1
        while candidate.lower() in taken:
            number += 1
            candidate = f"{name}_{number}"
        taken[candidate.lower()] = candidate
    return list(taken.values())


def find_column(names: Sequence[str], column: Column, label: str) -> int | None:
    """The position of a column among a source's names, or None if it is optional and absent.

    Of several matches, the one spelt exactly as asked wins. `label` names the source in messages.
    """
    key = name_key(column.source)
    matches = [position for position, name in enumerate(names) if name_key(name) == key]
    exact = [position for position in matches if names[position] == column.source]
    if len(exact or matches) > 1:
        raise InputError(
            f'{label} has several columns that match "{column.source}": '
            f"{listed([names[position] for position in matches])}. Rename all but one."
        )
    if not matches and column.required:
        other = ", or to false to number a file's rows (id: false)" if column.can_number else ""
        remedy = f" Set {column.setting} to one of them{other}." if column.setting else ""
        raise InputError(
            f'{label} has no column "{column.source}". Its columns are {listed(names)}.{remedy}'
        )
    return (exact or matches)[0] if matches else None
