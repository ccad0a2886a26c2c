"""Numbers and names as a reader sees them."""

import html
import textwrap
from datetime import date

MISSING = "\N{EN DASH}"


def number(value: float | None) -> str:
    """Whole from 100 up, and otherwise three significant digits."""
    if value is None:
        return MISSING
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def exact(value: float) -> str:
    """For limits, which rounding would move."""
    return f"{value:,.4f}".rstrip("0").rstrip(".")


def fixed(value: float | None) -> str:
    return MISSING if value is None else f"{value:z,.2f}"


def percent(share: float | None) -> str:
    """Never rounds a few customers to none, nor nearly all to all."""
    if share is None:
        return MISSING
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.99 < share < 1 else f"{share:.0%}"


def day(value: date) -> str:
    return f"{value.day} {value:%B %Y}"


def literal(text: str) -> str:
    """Text that Plotly shows as it is. Unescaped, it would obey tags such as <a> and <b>."""
    return html.escape(text, quote=False)


def wrapped(text: str, width: int = 24, most_lines: int = 3) -> str:
    """The same, broken into lines that leave room for a chart on a phone."""
    lines = textwrap.wrap(text, width, max_lines=most_lines, placeholder="…")
    return "<br>".join(map(literal, lines))
