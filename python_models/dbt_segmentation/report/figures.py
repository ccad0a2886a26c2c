"""The pieces of Plotly figures that several sections share. They take plain text, and escape it."""

from collections.abc import Sequence
from itertools import pairwise

from dbt_segmentation.report import style, text
from dbt_segmentation.report.page import Figure, Spec
from dbt_segmentation.report.scales import Scale

DOTTED = {"color": style.INK, "width": 1, "dash": "dot"}


def hover(texts: Sequence[str]) -> Spec:
    return {"hovertext": [text.wrapped(each, 40, 6) for each in texts], "hoverinfo": "text"}


def titled(title: str, **axis: object) -> Spec:
    return {"title": {"text": text.literal(title)}, **axis}


def dotted_line(axis: str, at: float) -> Spec:
    """A line across the plot, at one value of the x or y axis."""
    other = "y" if axis == "x" else "x"
    across = {f"{other}ref": f"{other} domain", f"{other}0": 0, f"{other}1": 1}
    return {"type": "line", "line": DOTTED, f"{axis}0": at, f"{axis}1": at, **across}


def _headcounts(names: Sequence[str], counts: Sequence[int]) -> Spec:
    pairs = zip(names, counts, strict=True)
    return hover([f"{name}: {text.count(count, 'customer')}" for name, count in pairs])


def treemap(
    names: Sequence[str], counts: Sequence[int], marker: Spec, short_names: Sequence[str] = ()
) -> Figure:
    """Plotly shrinks text to fit, so small tiles get a short name, and the smallest none."""
    shares = [count / sum(counts) for count in counts]
    labels = [
        f"{text.wrapped(name if share > 0.25 else short, 15, 5)}<br>{text.percent(share)}"
        if share > 0.015
        else ""
        for name, short, share in zip(names, short_names or names, shares, strict=True)
    ]
    inks = ["white" if colour in style.DARK else style.INK for colour in marker["colors"]]
    trace = {
        "type": "treemap",
        "ids": [f"tile {place}" for place in range(len(names))],
        "labels": list(map(text.literal, names)),
        "parents": [""] * len(names),
        "values": list(counts),
        "text": labels,
        "textinfo": "text",
        "textfont": {"size": 13, "color": inks},
        "textposition": "middle center",
        "marker": marker
        | {"line": {"color": "white", "width": 2}, "pad": dict.fromkeys("tlrb", 0)},
        "tiling": {"pad": 0},
        "pathbar": {"visible": False},
        **_headcounts(names, counts),
    }
    layout = {"margin": dict.fromkeys("tlrb", 0)}
    return Figure([trace], layout, min(460, max(260, 40 * len(names))))


def histogram(scale: Scale, counts: Sequence[int], colour: str) -> Spec:
    bins = list(pairwise(map(scale.place, scale.edges())))
    return {
        "type": "bar",
        "x": [float(f"{(low + high) / 2:.7g}") for low, high in bins],
        "width": [float(f"{high - low:.4g}") for low, high in bins],
        "y": list(counts),
        "marker": {"color": colour, "line": {"color": "white", "width": 0.5}},
        **_headcounts(scale.bin_names(), counts),
    }
