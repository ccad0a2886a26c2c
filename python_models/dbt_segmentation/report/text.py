"""Numbers and names as a reader sees them."""

import html
import textwrap
from datetime import date
from decimal import ROUND_CEILING, ROUND_FLOOR, Context

MISSING = "\N{EN DASH}"


def rounded(value: float) -> float:
    """Three significant digits: all that the page gives of what may be one customer's value."""
    return float(f"{value:.3g}")


def rounded_bound(value: float, is_upper: bool) -> float:
    """The same for the end of a range, outwards, so that the range stays true."""
    return float(Context(3, ROUND_CEILING if is_upper else ROUND_FLOOR).create_decimal(str(value)))


def number(value: float | None) -> str:
    """An amount or a measure, rounded. Even a sum may be that of one customer."""
    if value is None:
        return MISSING
    return f"{rounded(value):,.0f}" if 100 <= abs(value) < 1e15 else f"{value:z.3g}"


def roughly(value: float) -> str:
    """An estimate, to two significant digits."""
    return number(float(f"{value:.2g}"))


def count(value: float | None, noun: str = "") -> str:
    """A number of customers or rows, in full."""
    if value is None:
        return MISSING
    return f"{value:,.0f} {noun}{'' if value == 1 else 's'}" if noun else f"{value:,.0f}"


def fixed(value: float | None) -> str:
    return number(value) if value is None or abs(value) >= 10 else f"{value:z.2f}"


def times(ratio: float) -> str:
    return f"{fixed(ratio)}\N{MULTIPLICATION SIGN}"


def percent(share: float | None) -> str:
    """Never rounds a few customers to none, nor nearly all to all."""
    if share is None:
        return MISSING
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.99 < share < 1 else f"{share:z.0%}"


def day(value: date) -> str:
    return f"{value.day} {value:%B %Y}"


def literal(text: str) -> str:
    """Text that Plotly shows as it is. Unescaped, it would obey tags and fill in any %{name}."""
    return html.escape(text, quote=False).replace("%{", "%&#123;")


def wrapped(text: str, width: int, most_lines: int) -> str:
    """The same, in lines. A long text loses its middle, since names often differ at the end."""
    half = width * most_lines // 2
    if len(text) > 2 * half:
        text = f"{text[: half - 1]}…{text[-half:]}"
    return "<br>".join(map(literal, textwrap.wrap(text, width)))
