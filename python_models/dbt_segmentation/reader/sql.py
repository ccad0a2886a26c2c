"""Small pieces of DuckDB SQL: quoting, trimming, and typed values as text."""

import glob
from pathlib import Path

# What surrounds a value without being part of it: blanks of several widths, and byte-order marks.
PADDING = " \t\r\n\u00a0\u2009\u202f\u3000\u200b\ufeff"

FLOAT_TYPES = ("FLOAT", "DOUBLE")
_INTEGER_TYPES = ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT")


def literal(text: str) -> str:
    return "'" + text.replace("'", "''").replace("\0", "' || chr(0) || '") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def path_literal(path: Path) -> str:
    """A path that DuckDB takes as one file, whatever brackets or stars it holds."""
    return literal(glob.escape(str(path.absolute())))


def full_match(text: str, pattern: str) -> str:
    return f"regexp_full_match({text}, {literal(pattern)})"


def is_numeric(sql_type: str) -> bool:
    is_decimal = sql_type.startswith("DECIMAL") and sql_type.endswith(")")
    return is_decimal or sql_type in FLOAT_TYPES or sql_type.removeprefix("U") in _INTEGER_TYPES


def is_temporal(sql_type: str) -> bool:
    return sql_type == "DATE" or (sql_type.startswith("TIMESTAMP") and not sql_type.endswith("]"))


def trimmed(text: str) -> str:
    """Text without its padding or a spreadsheet's `="007"` wrapper; null if nothing is left.

    Trimming a set of characters is slow, so only values with a suspect end pay for it.
    """
    codes = ", ".join(str(ord(character)) for character in PADDING)
    unwrapped = f"""regexp_replace(trim({text}, {literal(PADDING)}), '^="(.*)"$', '\\1')"""
    return (
        f"case when {text} = '' then null "
        f"when unicode({text}) in ({codes}, {ord('=')}) or unicode({text}[-1]) in ({codes}) "
        f"then nullif(trim({unwrapped}, {literal(PADDING)}), '') else {text} end"
    )


def as_text(value: str, sql_type: str) -> str:
    """A value of any type as text, whole numbers without a fraction."""
    text = f"cast({value} as varchar)"
    if sql_type in FLOAT_TYPES:
        return (
            f"case when isnan({value}) then null "
            f"when abs({value}) < 1e18 and {value} = trunc({value}) "
            f"then cast(cast({value} as bigint) as varchar) else {text} end"
        )
    if sql_type.startswith("DECIMAL"):
        return f"regexp_replace({text}, '[.]0+$', '')"
    if sql_type == "TIMESTAMP WITH TIME ZONE":
        # A plain cast would write it in the machine's zone.
        return f"(cast(timezone('UTC', {value}) as varchar) || '+00')"
    return value if sql_type == "VARCHAR" else text
