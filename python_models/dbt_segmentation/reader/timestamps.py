"""Reads columns of dates and times, settling day and month once from all the values.

ISO text costs one cast. Other text is cut into a day and a clock. A column holds few different
days, so Python reads each once, and SQL looks them up and adds the clock.
"""

from collections.abc import Mapping
from datetime import date
from enum import IntFlag, auto

from dbt_segmentation.errors import InputError
from dbt_segmentation.reader.days import ORDERS, order_in_format, possible_orders, read_day
from dbt_segmentation.reader.names import listed
from dbt_segmentation.reader.number_text import EMPTY_WORDS
from dbt_segmentation.reader.sql import full_match, is_temporal, literal
from dbt_segmentation.reader.table import Field, Parser

_ISO = r"[1-9]\d{3}-\d\d-\d\d(?:[ T](?:[01]\d|2[0-3]):\d\d(?::\d\d(?:\.\d+)?)?)?"
# Counts: a spreadsheet's days (1954 to 2119), and Unix seconds or milliseconds (2001 to 2033).
_SERIAL = r"[2-7]\d{4}(?:[.,]\d+)?"
_UNIX = r"1\d{9}(?:\d{3}|\.\d+)?"

# CST, IST and BST are left out: each names several zones.
_ZONE_HOURS = {"pst": -8, "pdt": -7, "mst": -7, "mdt": -6, "est": -5, "edt": -4}
_ZONE_HOURS |= {"cet": 1, "cest": 2, "jst": 9, "kst": 9}
_GAP = r"[ \x{a0}\x{202f}]*"
_MINUTES = r":[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?"
_OFFSET = r"[-+](?:0?\d|1[0-4])(?::?[0-5]\d)?"
_ZONE = f"(?:z|utc|gmt|(?:utc|gmt)?{_OFFSET}|{'|'.join(_ZONE_HOURS)})"
_CLOCK = (
    rf"(?i)(?:t|,?[ \x{{a0}}]+(?:at |- )?)"
    rf"(?:(?:0?\d|1[0-2]){_MINUTES}{_GAP}[ap]\.? ?m\.?|(?:[01]?\d|2[0-3]){_MINUTES})"
    rf"(?:{_GAP}{_ZONE})?$"
)
# Five centuries of days. A column with more different texts does not hold dates.
_MOST_DAYS = 200_000


class Trait(IntFlag):
    """The forms that a column's values take."""

    ISO = auto()
    SERIAL = auto()
    UNIX = auto()
    WRITTEN = auto()  # any other text
    FORMATTED = auto()  # fits the user's date_format exactly
    INFINITE = auto()


def classify(field: Field) -> str:
    if is_temporal(field.type):
        return f"if(isinf({field.value}), {Trait.INFINITE:d}, 0)"
    text, formatted = field.text, _formatted(field)
    return (
        f"case when {text} is null then 0 "
        + (f"when {formatted} is not null then {Trait.FORMATTED:d} " if formatted else "")
        + f"when {full_match(text, _ISO)} and try_cast({text} as timestamp) is not null "
        f"then {Trait.ISO:d} "
        f"when {full_match(text, _SERIAL)} then {Trait.SERIAL:d} "
        f"when {full_match(text, _UNIX)} then {Trait.UNIX:d} "
        f"when {full_match(text, EMPTY_WORDS)} then 0 else {Trait.WRITTEN:d} end"
    )


def _timestamp(field: Field, traits: int) -> str:
    if traits & Trait.INFINITE:
        field.refuse_any(f"isinf({field.value})", "without an end", "Correct or empty such cells.")
    if field.type == "TIMESTAMP WITH TIME ZONE":
        return _local(field, f"timezone('UTC', {field.value})")
    if is_temporal(field.type):
        return f"cast({field.value} as timestamp)"
    if traits in (0, Trait.ISO):
        return f"try_cast({field.text} as timestamp)"
    readers = {
        Trait.ISO: lambda: f"try_cast({field.text} as timestamp)",
        Trait.SERIAL: lambda: _serial(field),
        Trait.UNIX: lambda: _unix(field),
        Trait.WRITTEN: lambda: _written(field),
        Trait.FORMATTED: lambda: _formatted(field),
    }
    branches = [
        f"when {_is(field, form)} then {read()}" for form, read in readers.items() if traits & form
    ]
    return f"case {' '.join(branches)} end"


def _is(field: Field, form: Trait) -> str:
    return f"({classify(field)}) = {form:d}"


def _local(field: Field, utc: str) -> str:
    """A UTC timestamp on the clocks of the source's zone. The machine's zone plays no part."""
    zone = field.table.source.time_zone
    if zone == "UTC":
        return utc
    known = "select 1 from pg_timezone_names() where lower(name) = lower(?)"
    if not field.table.connection.execute(known, [zone]).fetchall():
        raise InputError(f'The time zone must be a name such as America/Sao_Paulo; got "{zone}".')
    return f"timezone({literal(zone)}, timezone('UTC', {utc}))"


def _serial(field: Field) -> str:
    days = f"cast(replace({field.text}, ',', '.') as double)"
    return f"timestamp '1899-12-30' + to_seconds(round({days} * 86400))"


def _unix(field: Field) -> str:
    count = f"cast({field.text} as double)"
    return _local(field, f"epoch_ms(cast(if({count} < 1e10, {count} * 1000, {count}) as bigint))")


def _formatted(field: Field) -> str | None:
    """The value where it fits a strptime format that the user gave, else null."""
    import duckdb

    source = field.table.source
    if not source.date_format:
        return None
    problem = InputError(
        f"{source.option('date_format')} must hold a day, a month and a year, such as %d/%m/%Y; "
        f'got "{source.date_format}".'
    )
    if not order_in_format(source.date_format):
        raise problem
    if "%" not in source.date_format:
        return None
    try:
        field.table.connection.execute(f"select try_strptime('', {literal(source.date_format)})")
    except duckdb.Error:
        raise problem from None
    parsed = f"try_strptime({field.text}, {literal(source.date_format)})"
    if "%z" in source.date_format.lower():
        parsed = _local(field, f"timezone('UTC', {parsed})")
    # %Y would take 24 for the year 24.
    return f"if(year({parsed}) between 1000 and 9999, cast({parsed} as timestamp), null)"


def _written(field: Field) -> str:
    text = field.text
    day_text = f"regexp_replace({text}, {literal(_CLOCK)}, '')"
    is_written = _is(field, Trait.WRITTEN)
    rows = field.table.fetch(
        f"{day_text} as day_text, bool_or(day_text <> {text}), "
        f"bool_or(regexp_matches({text}, ':.*[-+A-Za-z]'))",
        f"where {is_written} group by 1 order by 1 limit {_MOST_DAYS}",
    )
    days = _settle_days(field, [row[0] for row in rows], day_text)
    # Casting to an enum is a hash lookup.
    position = f"enum_code(cast({day_text} as enum({', '.join(map(literal, days))})))"
    calendar = literal(f"[{', '.join(map(str, days.values()))}]")
    day = f"cast({calendar} as timestamp[])[cast({position} as integer) + 1]"
    if not any(has_clock for _, has_clock, _ in rows):
        return day
    time = rf"regexp_extract({text}, '\d+:\d+(:\d+([.,]\d+)?)?')"
    moment = f"{day} + coalesce(try_cast(replace({time}, ',', '.') as interval), interval 0 hour)"
    return _with_suffix(field, moment, time) if any(row[2] for row in rows) else moment


def _with_suffix(field: Field, moment: str, time: str) -> str:
    """Applies what follows the time: AM or PM, and a zone."""
    suffix = f"lower(regexp_extract({field.text}, ':[0-9:.,]+(.*)', 1))"
    is_noon_hour = f"starts_with({time}, '12')"
    half_days = (
        f"case when regexp_matches({field.text}, '(?i):.*p[. ]*m') then if({is_noon_hour}, 0, 1) "
        f"when regexp_matches({field.text}, '(?i):.*a[. ]*m') then if({is_noon_hour}, -1, 0) "
        "else 0 end"
    )
    zone = f"regexp_extract({suffix}, {literal(f'{_ZONE}$')})"
    zones = [text for (text,) in field.table.fetch(f"distinct {zone}", f"where {zone} <> ''")]
    if not zones:
        return f"{moment} + to_hours(12 * {half_days})"
    offsets = " ".join(
        f"when {suffix_test} then {minutes}"
        for suffix_test, minutes in (
            (f"suffix(lower({field.text}), {literal(text)})", _offset_minutes(text))
            for text in sorted(zones, key=len, reverse=True)
        )
    )
    offset = f"case when contains({field.text}, ':') then case {offsets} end end"
    written = f"{moment} + to_hours(12 * {half_days})"
    return f"if({offset} is null, {written}, {_local(field, f'{written} - to_minutes({offset})')})"


def _offset_minutes(zone: str) -> int:
    offset = zone.lstrip("utcgmz").replace(":", "")
    if zone in _ZONE_HOURS or not offset:
        return 60 * _ZONE_HOURS.get(zone, 0)
    hours, minutes = divmod(int(offset[1:]), 100) if len(offset) > 3 else (int(offset[1:]), 0)
    return (60 * hours + minutes) * (-1 if offset[0] == "-" else 1)


def _settle_days(field: Field, texts: list[str], day_text: str) -> Mapping[str, date | None]:
    """Each text's day, in the one order that reads them all."""
    source = field.table.source
    setting = source.option("date_format")
    stated = order_in_format(source.date_format or "")
    orders = [stated] if stated else ORDERS
    readings = {order: {text: read_day(text, order) for text in texts} for order in orders}
    unreadable = [text for text in texts if not any(days[text] for days in readings.values())]
    if unreadable or len(texts) == _MOST_DAYS:
        is_unreadable = f"{day_text} in (select unnest([{', '.join(map(literal, unreadable))}]))"
        field.refuse_any(
            f"{_is(field, Trait.WRITTEN)} and {is_unreadable if unreadable else 'true'}",
            "that cannot be read as a date",
            f"Correct or empty such cells, or set {setting} to their format, such as %d/%m/%Y.",
        )
    possible = possible_orders(readings)
    if not possible:
        examples = [next(text for text in texts if not readings[order][text]) for order in ORDERS]
        raise field.error(
            f"mixes orders of day and month, as in {listed(list(dict.fromkeys(examples[:2])))}",
            f"Write them all one way; {setting} takes one order for the whole column.",
        )
    if len(possible) > 1:
        one, other = (readings[order] for order in possible[:2])
        open_texts = [text for text in texts if one[text] != other[text]]
        formats = [
            "/".join(f"%{letter}" for letter in order).replace("y", "Y") for order in possible
        ]
        raise field.error(
            f"has dates such as {listed(open_texts[:3])} that can be read in more than one order",
            f"Set {setting} to {' or '.join(formats)}.",
        )
    return readings[possible[0]]


TIMESTAMP = Parser(classify, _timestamp, "timestamp")
