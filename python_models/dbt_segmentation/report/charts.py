"""The kinds of chart that several sections share. They take plain text, and escape it."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from dbt_segmentation.report import style, text
from dbt_segmentation.report.page import Figure, Key, Spec
from dbt_segmentation.report.scales import Scale
from dbt_segmentation.report.warehouse import Row

Grid = Sequence[Sequence[float | None]]


def hover(texts: Sequence[str]) -> Spec:
    return {"hovertext": [text.wrapped(each, 44, 6) for each in texts], "hoverinfo": "text"}


def titled(title: str, **axis: object) -> Spec:
    return {"title": {"text": text.literal(title)}, **axis}


def named_axis(names: Sequence[str], width: int = 24, most_lines: int = 3) -> Spec:
    """Names at 0, 1, 2 and so on. As categories, two that shorten alike would merge."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [text.wrapped(name, width, most_lines) for name in names],
        "range": [-0.5, len(names) - 0.5],
        "showgrid": False,
    }


def in_rows(
    names: Sequence[str], traces: list[Spec], xaxis: Spec, legend: Sequence[Key] = ()
) -> Figure:
    """A figure with a row for each name, the first on top."""
    yaxis = named_axis(names) | {"range": [len(names) - 0.5, -0.5]}
    row_height = 52 if max(map(len, names)) > 24 else 36
    layout = {"xaxis": xaxis, "yaxis": yaxis, "bargap": 0.25}
    return Figure(traces, layout, max(220, 60 + row_height * len(names)), legend=legend)


def share_bars(
    names: Sequence[str],
    series: Sequence[tuple[str, Sequence[float | None], Spec]],
    legend: Sequence[Key] = (),
) -> Figure:
    """Labelled bars. Each series has a name, a share for each row, and a marker."""
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "x": list(shares),
            "marker": marker,
            "text": [text.literal(text.percent(share)) for share in shares],
            "textposition": "outside",
            "constraintext": "none",
            "textfont": {"size": 11},
            "cliponaxis": False,
            **hover(
                [
                    f"{name}: {text.percent(share)} {what}"
                    for name, share in zip(names, shares, strict=True)
                ]
            ),
        }
        for what, shares, marker in series
    ]
    values = [share or 0 for _, shares, _ in series for share in shares]
    limits = [min(0, *values) * 1.4, max(0.01, *values) * 1.25]
    return in_rows(names, traces, {"visible": False, "range": limits}, legend)


def treemap(names: Sequence[str], counts: Sequence[int], marker: Spec) -> Figure:
    shares = [text.percent(count / sum(counts)) for count in counts]
    trace = {
        "type": "treemap",
        "ids": [f"tile {place}" for place in range(len(names))],
        "labels": [text.wrapped(name, 16, 4) for name in names],
        "parents": [""] * len(names),
        "values": list(counts),
        "text": list(map(text.literal, shares)),
        "textinfo": "label+text",
        "textfont": {"size": 13},
        "marker": marker
        | {"line": {"color": "white", "width": 2}, "pad": dict.fromkeys("tlrb", 0)},
        "tiling": {"pad": 0},
        "pathbar": {"visible": False},
        **hover(
            [f"{name}: {count:,} customers" for name, count in zip(names, counts, strict=True)]
        ),
    }
    layout = {"margin": dict.fromkeys("tlrb", 0), "uniformtext": {"minsize": 10, "mode": "hide"}}
    return Figure([trace], layout, max(280, 60 + 36 * len(names)))


def box(scale: Scale, place: int, key: Key, spread: Row) -> list[Spec]:
    """A box from stored quartiles, with whiskers to the ends. The median holds the hover text."""
    ends = {
        "lowerfence": spread.min,
        "q1": spread.lower_quartile,
        "median": spread.median,
        "q3": spread.upper_quartile,
        "upperfence": spread.max,
    }
    low, lower, median, upper, high = map(text.number, ends.values())
    summary = f"{key.label}: median {median}, middle half {lower} to {upper}, all {low} to {high}"
    return [
        {
            "type": "box",
            "orientation": "h",
            "y": [place],
            "width": 0.5,
            "line": {"color": key.colour, "width": 1.5},
            "hoverinfo": "skip",
            **{name: [scale.place(value)] for name, value in ends.items()},
        },
        {
            "mode": "markers",
            "x": [scale.place(spread.median)],
            "y": [place],
            "marker": {"color": key.colour, "size": 7},
            **hover([summary]),
        },
    ]


def boxes(scale: Scale, spreads: Sequence[tuple[Key, Row]]) -> Figure:
    traces = [trace for place, each in enumerate(spreads) for trace in box(scale, place, *each)]
    return in_rows([key.label for key, _ in spreads], traces, scale.axis())


def histogram(scale: Scale, counts: Sequence[int], colour: str) -> Spec:
    bins = list(pairwise(map(scale.place, scale.edges())))
    names = scale.bin_names()
    return {
        "type": "bar",
        "x": [(low + high) / 2 for low, high in bins],
        "width": [high - low for low, high in bins],
        "y": list(counts),
        "marker": {"color": colour, "line": {"color": "white", "width": 0.5}},
        **hover(
            [f"{name}: {count:,} customers" for name, count in zip(names, counts, strict=True)]
        ),
    }


def heat_map(
    rows: Sequence[str],
    columns: Sequence[str],
    values: Grid,
    show: Callable[[float], str],
    *,
    shade: Callable[[float], float] = float,
    limit: float | None = None,
    titles: tuple[str, str] = ("", ""),
    least_cell_width: int = 42,
    legend: Sequence[Key] = (),
) -> Figure:
    """Every cell shows its value. With a limit, the shades diverge from zero up to it."""
    labels = [["" if value is None else show(value) for value in row] for row in values]
    trace = {
        "type": "heatmap",
        "z": [
            [None if value is None else round(shade(value), 3) for value in row] for row in values
        ],
        "text": [list(map(text.literal, row)) for row in labels],
        "texttemplate": "%{text}",
        "textfont": {"size": 11},
        "hoverinfo": "skip",
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "colorscale": style.DIVERGING if limit else style.SEQUENTIAL,
    }
    darkest = max((abs(shade(value)) for row in values for value in row if value), default=0)
    trace |= {"zmin": -limit, "zmax": limit} if limit else {"zmin": 0, "zmax": darkest or 1}
    longest_row, longest_column = (min(24, max(map(len, names))) for names in (rows, columns))
    is_slanted = longest_column > 5
    xaxis = named_axis(columns, most_lines=1) | {"tickangle": -45 if is_slanted else 0}
    yaxis = named_axis(rows, most_lines=2) | {"range": [len(rows) - 0.5, -0.5]}
    layout = {
        "xaxis": titled(titles[1], side="bottom" if is_slanted else "top", **xaxis),
        "yaxis": titled(titles[0], **yaxis),
    }
    row_height = 48 if len(rows) <= 6 else 30
    height = 60 + row_height * len(rows) + (5 * longest_column if is_slanted else 0)
    return Figure(
        [trace], layout, height, 30 + 6 * longest_row + least_cell_width * len(columns), legend
    )
