"""Reads columns of dates and times, settling day and month once from all the values.

ISO text costs one cast. Other text is cut into a day and a clock. A column holds few different
days, so Python reads each once, and SQL looks them up and adds the clock.
"""

import re
from collections.abc import Callable, Mapping
from datetime import date
from enum import IntFlag, auto

from dbt_segmentation.errors import InputError
from dbt_segmentation.reader.clocks import CLOCK, Ending, read_ending
from dbt_segmentation.reader.days import ORDERS, order_in_format, possible_orders, read_day
from dbt_segmentation.reader.names import listed
from dbt_segmentation.reader.number_text import EMPTY_WORDS
from dbt_segmentation.reader.sql import full_match, is_temporal, literal
from dbt_segmentation.reader.table import Field, Parser

_ISO = r"[1-9]\d{3}-\d\d-\d\d(?:[ T](?:[01]\d|2[0-3]):\d\d(?::\d\d(?:\.\d+)?)?)?"
# Counts: a spreadsheet's days (1954 to 2119), and Unix seconds or milliseconds (2001 to 2033).
_SERIAL = r"[2-7]\d{4}(?:[.,]\d+)?"
_UNIX = r"1\d{9}(?:\d{3}|\.\d+)?"
# A zone that is understood has already been cut off with the clock.
_WITH_ZONE_NAME = r".*\d:\d\d.* (?:[A-Z]{2,4}T|[A-Za-z]+/[A-Za-z_/]+)"

_MICROSECONDS_IN_HOUR = 3_600_000_000
# Nearly three centuries of days. A column with more different texts does not hold dates.
_MOST_DAYS = 100_000
# With this many days on each side of the 12th, a clean split between two forms is no accident.
_ENOUGH_DAYS = 5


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
    can_be_iso = order_in_format(field.table.source.date_format or "") != "ydm"
    return (
        f"case when {text} is null then 0 "
        + (f"when {formatted} is not null then {Trait.FORMATTED:d} " if formatted else "")
        + f"when {can_be_iso} and {full_match(text, _ISO)} "
        f"and try_cast({text} as timestamp) is not null "
        f"then {Trait.ISO:d} "
        f"when {full_match(text, _SERIAL)} then {Trait.SERIAL:d} "
        f"when {full_match(text, _UNIX)} then {Trait.UNIX:d} "
        f"when {full_match(text, EMPTY_WORDS)} then 0 else {Trait.WRITTEN:d} end"
    )


def _timestamp(field: Field, traits: int) -> str:
    if traits & Trait.INFINITE:
        field.refuse_any(f"isinf({field.value})", "without an end")
    if field.type == "TIMESTAMP WITH TIME ZONE":
        return _local(field, f"timezone('UTC', {field.value})")
    if is_temporal(field.type):
        return f"cast({field.value} as timestamp)"
    if traits in (0, Trait.ISO):
        return f"try_cast({field.text} as timestamp)"
    if traits == Trait.WRITTEN:
        return _written(field, has_other_forms=False)
    readers: dict[Trait, Callable[[], str | None]] = {
        Trait.ISO: lambda: f"try_cast({field.text} as timestamp)",
        Trait.SERIAL: lambda: _serial(field),
        Trait.UNIX: lambda: _unix(field),
        Trait.WRITTEN: lambda: _written(field, has_other_forms=True),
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


def _written(field: Field, *, has_other_forms: bool) -> str:
    """A written value as its day plus its time, adjusted by what follows the time."""
    text = field.text
    is_written = _is(field, Trait.WRITTEN) if has_other_forms else "true"
    day_text = f"regexp_replace({text}, {literal(CLOCK)}, '')"
    ending = f"regexp_replace({text}, '^[^:]*(?::[0-9:.,]*)?', '')"
    rows = field.table.fetch(
        f"{day_text} as day_text, if(contains({text}, ':'), {ending}, null) as ending",
        f"where {is_written} group by grouping sets (day_text, ending) "
        f"order by day_text nulls last limit {_MOST_DAYS}",
    )
    if len(rows) == _MOST_DAYS:
        raise field.error(
            f"does not hold dates: it has values such as {listed([day for day, _ in rows[:3]])}",
            f"Check the column, or set {field.table.source.option('date_format')} to its format.",
        )
    texts = [day for day, _ in rows if day is not None and not re.fullmatch(EMPTY_WORDS, day)]
    days = _settle_days(field, texts, day_text)
    if has_other_forms:
        _refuse_half_converted(field, days)
    day = _look_up(day_text, days, "timestamp")
    endings = {ending for _, ending in rows if ending is not None}
    if not endings:
        return day
    shifts = {each: read_ending(each) for each in sorted({"", *endings})}
    return _at_time(field, day, ending, shifts)


def _at_time(field: Field, day: str, ending: str, shifts: Mapping[str, Ending]) -> str:
    text = field.text
    time = rf"replace(regexp_extract({text}, '\d+:\d+(?::\d+(?:[.,]\d+)?)?'), ',', '.')"
    since_midnight = f"coalesce(epoch_us(try_cast({time} as interval)), 0)"
    if list(shifts) == [""]:
        return f"{day} + to_microseconds({since_midnight})"

    def of_ending(part: str, sql_type: str) -> str:
        values = {each: getattr(shift, part) for each, shift in shifts.items()}
        return _look_up(ending, values, sql_type)

    moment = (
        f"{day} + to_microseconds({since_midnight} % ({of_ending('dial_hours', 'bigint')} "
        f"* {_MICROSECONDS_IN_HOUR})) + to_minutes({of_ending('minutes', 'bigint')})"
    )
    has_zones = any(shift.has_zone for shift in shifts.values())
    if not has_zones or field.table.source.time_zone == "UTC":
        return moment
    return f"if({of_ending('has_zone', 'boolean')}, {_local(field, moment)}, {moment})"


def _look_up(key: str, values: Mapping[str, object], sql_type: str) -> str:
    """The value for a key, or null. Casting to an enum is a hash lookup that keeps row order."""
    position = f"enum_code(try_cast({key} as enum({', '.join(map(literal, values))})))"
    array = literal(f"[{', '.join(map(str, values.values()))}]")
    return f"cast({array} as {sql_type}[])[cast({position} as integer) + 1]"


def _settle_days(field: Field, texts: list[str], day_text: str) -> Mapping[str, date | None]:
    """Each text's day, in the one order that reads them all."""
    source = field.table.source
    setting = source.option("date_format")
    stated = order_in_format(source.date_format or "")
    orders = [stated] if stated else ORDERS
    readings = {order: {text: read_day(text, order) for text in texts} for order in orders}
    readable = [text for text in texts if any(days[text] for days in readings.values())]
    if len(readable) < len(texts):
        # No value is empty, so that key only keeps the list from being so.
        is_unreadable = (
            f"{_look_up(day_text, dict.fromkeys(['', *readable], 1), 'integer')} is null"
        )
        is_refused = f"{_is(field, Trait.WRITTEN)} and {is_unreadable}"
        field.refuse_any(
            f"{is_refused} and {full_match(day_text, _WITH_ZONE_NAME)}",
            "with a time zone whose name is unknown or ambiguous",
            "Export the times with offsets, such as -06:00, or without a zone.",
        )
        remedy = f"set {setting} to their format, such as %d/%m/%Y"
        if stated:
            remedy = f'write them as "{source.date_format}", which {setting} gives'
        field.refuse_any(
            is_refused,
            "that cannot be read as a date",
            f"Correct or empty such cells, or {remedy}.",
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


def _refuse_half_converted(field: Field, days: Mapping[str, date | None]) -> None:
    """Stops if a spreadsheet seems to have read the dates in the wrong order where it could.

    It then turns 03/04/2024 into a date, swapped, and leaves 13/04/2024 as text.
    """
    if len(days) < _ENOUGH_DAYS or any(day and day.day <= 12 for day in days.values()):
        return
    converted = (
        f"cast(case when {_is(field, Trait.ISO)} then try_cast({field.text} as timestamp) "
        f"when {_is(field, Trait.SERIAL)} then {_serial(field)} end as date)"
    )
    ((count, latest),) = field.table.fetch(f"count(distinct {converted}), max(day({converted}))")
    if count >= _ENOUGH_DAYS and latest <= 12:
        raise field.error(
            f"has dates up to each 12th, but text for later days ({listed(list(days)[:2])})",
            "A spreadsheet has probably swapped day and month: use the original export.",
        )


TIMESTAMP = Parser(classify, _timestamp, "timestamp")
