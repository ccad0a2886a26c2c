"""The id rules, as SQL that both DuckDB and Spark run. Needs no engine.

The patterns hold no backslash, which the two engines' string literals treat differently.
"""

# `12.000` is left alone: it may be twelve thousand, and must not merge with `12`.
_SAVED_AS_FLOAT = "^([0-9]+[.](00?|0000+)|[0-9]{4,}[.]000)$"
# The plus tells a spreadsheet's rounding from a hexadecimal id such as `12e45`.
_ROUNDED = "^[0-9]([.,][0-9]+)?[eE][+][0-9]+$"
_FORMULA_ERROR = "^#(N/A|REF!|VALUE!|NAME[?]|DIV/0!|NUM!|NULL!|ERROR!|#+)$"

# From here on a float cannot tell neighbouring ids apart. Spreadsheets keep fifteen digits.
FIRST_INEXACT = {"FLOAT": 2**24, "DOUBLE": 10**15}
RUINED_ID_PROBLEM = "that a spreadsheet has ruined"
RUINED_ID_REMEDY = "Different ids may have merged: export the column again as text."


def id_sql(text: str) -> str:
    """The id that the trimmed text expression stands for."""
    return (
        f"case when contains({text}, '@') then lower({text}) "
        f"when {_matches(text, '.', _SAVED_AS_FLOAT)} then split_part({text}, '.', 1) "
        f"else {text} end"
    )


def is_ruined_id_sql(text: str) -> str:
    """Whether the trimmed text expression is a spreadsheet's rounding or formula error."""
    return f"({_matches(text, '+', _ROUNDED)} or {_matches(text, '#', _FORMULA_ERROR)})"


def _matches(text: str, mark: str, pattern: str) -> str:
    # Looking for the mark first spares most ids the regular expression.
    return (
        f"(case when contains({text}, '{mark}') "
        f"then regexp_extract({text}, '{pattern}', 0) <> '' else false end)"
    )
