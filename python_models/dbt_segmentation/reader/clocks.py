"""The time of day that follows a date, with its AM or PM and its zone."""

import re
from dataclasses import dataclass

# CST, IST and BST are left out: each names several zones.
_ZONE_HOURS = {"pst": -8, "pdt": -7, "mst": -7, "mdt": -6, "est": -5, "edt": -4}
_ZONE_HOURS |= {"cet": 1, "cest": 2, "jst": 9, "kst": 9, "utc": 0, "gmt": 0, "z": 0}

_BLANK = "[ \u00a0\u202f]"
_MINUTES = r":[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?"
_HALF_DAY = r"([ap])\.? ?m\.?"
_ZONE = rf"(?:(?:utc|gmt)?([-+])(0?\d|1[0-4])(?::?([0-5]\d))?|({'|'.join(_ZONE_HOURS)}))"

# Matches from the end of the day's text to the end of the value.
CLOCK = (
    f"(?i)(?:t|,?{_BLANK}+(?:at |- )?)"
    rf"(?:(?:0?\d|1[0-2]){_MINUTES}{_BLANK}*{_HALF_DAY}|(?:[01]?\d|2[0-3]){_MINUTES}"
    # Some shops write 17:40 PM.
    rf"|(?:1[3-9]|2[0-3]){_MINUTES}{_BLANK}*p\.? ?m\.?)"
    f"(?:{_BLANK}*{_ZONE})?$"
)
_ENDING = re.compile(f"{_BLANK}*(?:{_HALF_DAY})?{_BLANK}*{_ZONE}?$")


@dataclass(frozen=True)
class Ending:
    """Take the written time modulo `dial_hours`, and add `minutes`. With a zone, that is UTC."""

    dial_hours: int
    minutes: int
    has_zone: bool


def read_ending(text: str) -> Ending:
    """What follows the digits of a time that `CLOCK` matched, such as " PM" or " -0500"."""
    match = _ENDING.match(text.lower())
    half_day, sign, hours, minutes, zone = match.groups("") if match else [""] * 5
    if sign:
        offset = (60 * int(hours) + int(minutes or 0)) * (-1 if sign == "-" else 1)
    else:
        offset = 60 * _ZONE_HOURS.get(zone, 0)
    return Ending(
        dial_hours=12 if half_day else 24,
        minutes=(12 * 60 if half_day == "p" else 0) - offset,
        has_zone=bool(sign or zone),
    )
