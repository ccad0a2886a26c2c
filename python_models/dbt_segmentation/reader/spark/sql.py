"""Small pieces of Spark SQL: quoting, trimming, and typed values as text."""

from dbt_segmentation.reader.sql import PADDING

FLOAT_TYPES = ("float", "double")
TEMPORAL_TYPES = ("date", "timestamp", "timestamp_ntz")


def literal(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def full_match(text: str, pattern: str) -> str:
    return f"regexp_like({text}, {literal(f'^(?:{pattern})$')})"


def is_numeric(sql_type: str) -> bool:
    return sql_type in FLOAT_TYPES or sql_type.endswith("int") or sql_type.startswith("decimal")


def trimmed(text: str) -> str:
    """Text without its padding or a spreadsheet's `="007"` wrapper; null if nothing is left."""
    padding = literal(PADDING)
    bare = f"btrim({text}, {padding})"
    unwrapped = f"""btrim(regexp_replace({bare}, '^="(.*)"$', '$1'), {padding})"""
    return f"""nullif(if(contains({text}, '="'), {unwrapped}, {bare}), '')"""


def as_text(value: str, sql_type: str) -> str:
    """A value of any type as text, whole numbers without a fraction."""
    text = f"cast({value} as string)"
    if sql_type in FLOAT_TYPES:
        is_whole = f"abs({value}) < 1e18 and {value} = rint({value})"
        return f"if({is_whole}, cast(cast({value} as bigint) as string), {text})"
    if sql_type.startswith("decimal"):
        return f"regexp_replace({text}, '[.]0+$', '')"
    return f"({text} || '+00')" if sql_type == "timestamp" else text
