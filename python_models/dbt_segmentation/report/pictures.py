"""Bars, intervals, boxes and heat maps, in plain HTML, where names wrap and everything prints."""

from collections.abc import Callable, Mapping, Sequence

from dbt_segmentation.report import style, text
from dbt_segmentation.report.page import Cell, Grid, Key, Lane, Lanes, Mark
from dbt_segmentation.report.scales import Scale
from dbt_segmentation.report.warehouse import Row

Values = Sequence[float | None]
Show = Callable[[float], str]
# A name, a low end, the value if there is one yet, a high end, and a detail.
Interval = tuple[str, float, float | None, float, str]
_SHORT_ROWS = 10


def _ruler(values: Sequence[float]) -> Callable[[float], float]:
    """Where a value lies on a track that holds them all."""
    low, high = min(values), max(values)
    return lambda value: (value - low) / (high - low or 1)


def bars(
    names: Sequence[str | Key],
    series: Mapping[str, Values],
    show: Show = text.percent,
    details: Sequence[str] = (),
) -> Lanes:
    """A bar for each name in each of one or two series. A key gives its bar its colour."""
    place = _ruler([0, *(value or 0 for values in series.values() for value in values)])
    colours = (style.SOFT, style.ACCENT)[-len(series) :]
    lanes = []
    for row, name in enumerate(names):
        tracks = []
        for values, colour in zip(series.values(), colours, strict=True):
            value = values[row]
            start, end = sorted([place(0), place(value or 0)])
            label = text.MISSING if value is None else show(value)
            tracks.append([Mark("bar", start, end, getattr(name, "colour", colour), label)])
        shown = name if isinstance(name, str) else name.label
        lanes.append(Lane(shown, tracks, detail=details[row] if details else ""))
    return Lanes(lanes, legend=list(map(Key, series, colours)) if len(series) > 1 else ())


def intervals(rows: Sequence[Interval], show: Show) -> Lanes:
    """Lines with a dot, and a rule at zero."""
    place = _ruler([0, *(end or 0 for row in rows for end in row[1:4])])
    lanes = []
    for name, low, value, high, detail in rows:
        marks = [
            Mark("line", place(low), place(high), style.SOFT),
            Mark("rule", place(0), place(0), style.MUTED),
        ]
        if value is not None:
            marks.append(Mark("dot", place(value), place(value), style.ACCENT))
        lanes.append(Lane(name, [marks], "" if value is None else show(value), detail))
    return Lanes(lanes)


def boxes(scale: Scale, spreads: Sequence[tuple[Key, Row]]) -> Lanes:
    place = _ruler([scale.place(scale.low), scale.place(scale.high)])
    lanes = []
    for key, row in spreads:
        ends = row.min, row.lower_quartile, row.median, row.upper_quartile, row.max
        low, lower, median, upper, high = (place(scale.place(scale.rounded(end))) for end in ends)
        marks = [
            Mark("whisker", low, high, key.colour),
            Mark("box", lower, upper, key.colour),
            Mark("rule", median, median, style.INK),
        ]
        detail = f"middle half {scale.span(*ends[1::2])}; all {scale.span(*ends[::4])}"
        lanes.append(Lane(key.label, [marks], scale.show(row.median), detail))
    return Lanes(lanes, [(place(at), label) for at, label in scale.ticks(most=3).items()])


def heat_map(
    corner: str,
    rows: Sequence[str],
    columns: Sequence[str | Key],
    values: Sequence[Values],
    show: Show,
    *,
    shade: Callable[[float], float] = float,
    limit: float | None = None,
    legend: Sequence[Key] = (),
) -> Grid:
    """Every cell shows its value. With a limit, the shades diverge from zero up to it."""
    darkest = limit or max((shade(value) for row in values for value in row if value), default=0)

    def cell(value: float | None) -> Cell:
        if value is None:
            return Cell()
        return Cell(show(value), style.shade(shade(value) / (darkest or 1), bool(limit)))

    cells = [list(map(cell, row)) for row in values]
    return Grid(corner, columns, list(zip(rows, cells, strict=True)), legend)


def short_and_full(weights: Mapping[str, float]) -> dict[str, list[str]]:
    """The rows of each view of a heat map. A long one opens on its weightiest rows."""
    if len(weights) <= _SHORT_ROWS + 2:
        return {"": list(weights)} if weights else {}
    weightiest = sorted(weights, key=lambda name: -weights[name])[:_SHORT_ROWS]
    return {f"The {_SHORT_ROWS} strongest": weightiest, f"All {len(weights)}": list(weights)}
