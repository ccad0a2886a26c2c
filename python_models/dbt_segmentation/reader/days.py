"""Reads the calendar day of a date's text, in each order that its numbers could have."""

import re
from collections.abc import Mapping
from datetime import date

# The orders of day, month and year that a column is tried in.
ORDERS = ("dmy", "mdy", "ymd")

_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "januari februari maart april mei juni juli augustus september oktober november december",
)
_MONTHS = {
    name[:length]: number
    for names in _MONTH_NAMES
    for number, name in enumerate(names.split(), start=1)
    for length in (3, 4, 5, None)
    if name[:length] != "jui"  # juin or juillet
}
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_FILLERS = re.compile(r"(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de)\b|^'")
_SEPARATORS = re.compile(r"[-/.,\s年月日년월일]+|(?<=\d)(?=[a-z])|(?<=[a-z])(?=\d)")
_YEARS_AHEAD = 10


def read_day(text: str, order: str) -> date | None:
    """The day, or None if there is none in this order.

    The order matters only where the text leaves it open: 2024-03-04 and 4 March 2024 read the same
    in all three.
    """
    bare = _FILLERS.sub("", _WEEKDAY.sub("", text.lower()))
    words = [word for word in _SEPARATORS.split(bare) if word]
    if len(words) == 1 and len(words[0]) == 8:
        words = [words[0][:4], words[0][4:6], words[0][6:]]
    if len(words) != 3:
        return None
    parts = dict(zip(_order_of(words, order), words, strict=True))
    year, day = parts["y"], parts["d"]
    month = str(_MONTHS.get(parts["m"], parts["m"]))
    if not re.fullmatch(r"(?:\d\d|[1-9]\d{3}) \d\d? \d\d?", f"{year} {month} {day}"):
        return None
    try:
        return date(_full_year(int(year)), int(month), int(day))
    except ValueError:
        return None


def possible_orders(readings: Mapping[str, Mapping[str, date | None]]) -> list[str]:
    """Of the orders that read every text, one for each different result.

    Nearly any 15/03/24 could also be a day in 2015. That rare order is set aside where it would
    scatter the days over a longer time than the usual one.
    """
    orders = [order for order, days in readings.items() if all(days.values())]
    spans = {order: _span(readings[order]) for order in orders}
    if "ymd" in spans and any(span < spans["ymd"] for span in spans.values()):
        orders.remove("ymd")
    return list({tuple(readings[order].values()): order for order in orders}.values())


def order_in_format(date_format: str) -> str | None:
    """The order of day, month and year in a format such as %d/%m/%Y or DD/MM/YYYY."""
    if "%" in date_format:
        letters = "".join(re.findall(r"%-?([dmbByY])", date_format)).lower().replace("b", "m")
    else:
        letters = date_format.lower()
    order = "".join(dict.fromkeys(letter for letter in letters if letter in "dmy"))
    return order if len(order) == 3 else None


def _order_of(words: list[str], order: str) -> str:
    if words[0] in _MONTHS:
        return "mdy"
    if len(words[0]) == 4:
        return "ydm" if order == "ydm" else "ymd"
    if words[1] in _MONTHS:
        return "dmy"
    return order


def _full_year(year: int) -> int:
    if year >= 100:
        return year
    return 2000 + year if 2000 + year <= date.today().year + _YEARS_AHEAD else 1900 + year


def _span(days: Mapping[str, date | None]) -> int:
    numbers = [day.toordinal() for day in days.values() if day]
    return max(numbers, default=0) - min(numbers, default=0)
