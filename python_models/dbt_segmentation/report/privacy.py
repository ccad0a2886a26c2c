"""Keep out what could name a customer, since the report gets passed around.

Nothing guesses which numbers identify: they all lose their digits past the third. Text is shown
only if it passes `is_public`.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from dbt_segmentation.report import text
from dbt_segmentation.report.warehouse import Warehouse

LEAST_HOLDERS = 10
HIDDEN = "(other)"
_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?")
_LITERAL = re.compile(r"""'((?:[^']|'')*)'|"(?:[^"]|"")*"|`[^`]*`""")


def is_public(value: str, holders: str) -> str:
    """A SQL condition: many customers hold the text, and it is no e-mail address and no id."""
    return f"""(
        {holders} >= {LEAST_HOLDERS}
        and not contains({value}, '@')
        and {value} not in (
            select customer_id from seg_customers
            union all
            select customer_id from seg_cluster_points
        )
    )"""


def public_values(warehouse: Warehouse, clustering: str) -> set[tuple[str, str]]:
    """The (column, text) pairs that may be shown."""
    rows = warehouse.rows(
        f"""
        with texts as (
            select feature, value, sum(customer_count) as holders
            from seg_cluster_breakdown inner join seg_features using (clustering, feature)
            where clustering = $clustering and is_text
            group by feature, value, algorithm
        )
        select feature, value from texts where {is_public("value", "holders")}
        """,
        clustering=clustering,
    )
    return {(row.feature, row.value) for row in rows}


def id_columns(warehouse: Warehouse, clustering: str) -> set[str]:
    """Numeric columns that repeat the id. Rounding would not hide a short one."""
    rows = warehouse.rows(
        """
        select feature from seg_cluster_sample
        where clustering = $clustering
        group by feature
        having count_if(number_value = try_cast(customer_id as double)) > 0.9 * count(*)
        """,
        clustering=clustering,
    )
    return {row.feature for row in rows}


def shared(values: Iterable[float | None]) -> frozenset[float]:
    """The values that are no one customer's."""
    counts = Counter(value for value in values if value is not None)
    return frozenset(value for value, count in counts.items() if count >= LEAST_HOLDERS)


def numbers_in(words: str) -> list[str]:
    return _NUMBER.findall(words)


def round_numbers(words: str, kept: Collection[str] = ()) -> str:
    """A name or a description, with its long numbers rounded."""

    def shorten(match: re.Match[str]) -> str:
        value = float(match[0].replace(",", ""))
        if match[0] in kept or value == text.rounded(value):
            return match[0]
        is_upper = words.endswith(" to ", 0, match.start())
        is_bound = is_upper or words.startswith(" to ", match.end())
        return text.number(text.rounded_bound(value, is_upper) if is_bound else value)

    return _NUMBER.sub(shorten, words)


def quotes_any(words: str, values: Iterable[str]) -> bool:
    return any(
        re.search(rf"(?<!\w){re.escape(value)}(?!\w)", words) for value in values if value in words
    )


def is_public_rule(rule: str, texts: Collection[str], kept: Collection[str]) -> bool:
    """Whether a SQL condition may be shown. Rounded or cut, it would pick other customers."""
    bare = _LITERAL.sub("", rule)
    quoted = {found.replace("''", "'") for found in _LITERAL.findall(rule) if found}
    return all(value in texts for value in quoted) and round_numbers(bare, kept) == bare
