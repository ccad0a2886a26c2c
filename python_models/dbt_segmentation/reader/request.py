"""What a caller asks for: a source, and the columns to take from it. Needs no engine."""

from dataclasses import dataclass
from enum import StrEnum

# The problem and the remedy.
DATE_AS_FEATURE = ("holds dates", "Move it to describe, or turn it into days in a model.")


class Kind(StrEnum):
    """How a column's values are read."""

    AS_IS = "as_is"  # the source's own type
    TEXT = "text"  # trimmed; empty is null
    ID = "id"  # text, with the id rules
    NUMBER = "number"  # DOUBLE
    MONEY = "money"  # DECIMAL(18, 4), in one currency
    FACTOR = "factor"  # DECIMAL(26, 12): a quantity or a unit price
    TIMESTAMP = "timestamp"  # naive, in the source's time zone
    FEATURE = "feature"  # DOUBLE if the values are quantities, else text; dates are refused
    NUMBER_OR_TEXT = "number_or_text"  # the same, with dates as text


@dataclass(frozen=True)
class Column:
    """One column to read: `name` is ours, `source` the user's, `setting` where they name it.

    `aliases` are taken where `source` is absent. Where the column `unless` is present, this one
    is neither required nor typed. With `source` None, `read` numbers a file's rows from 1, as text;
    `can_number` has the message about a missing column offer that.
    """

    name: str
    source: str | None
    kind: Kind
    required: bool = True
    setting: str = ""
    aliases: tuple[str, ...] = ()
    unless: str | None = None
    can_number: bool = False


@dataclass(frozen=True)
class Source:
    """A file or glob (`path`), or a relation name ready for SQL (`table`).

    `setting` is the prefix of the settings that messages name, such as "seg_orders".
    """

    path: str | None = None
    table: str | None = None
    encoding: str | None = None
    date_format: str | None = None
    decimal_separator: str | None = None
    sheet: str | int | None = None
    time_zone: str = "UTC"
    setting: str = ""

    def option(self, key: str) -> str:
        """The full name of one of this source's settings, for a message."""
        return f"{self.setting}.{key}" if self.setting else key
