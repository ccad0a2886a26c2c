"""The parts of the page, and their rendering."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from dbt_segmentation.report import style, text
from dbt_segmentation.report.warehouse import Row

# A piece of a Plotly figure, as the JSON that plotly.js takes.
Spec = dict[str, Any]


@dataclass(frozen=True)
class Key:
    """A name with its colour."""

    label: str
    colour: str


@dataclass(frozen=True)
class Figure:
    """A picture that Plotly draws."""

    traces: list[Spec]
    layout: Spec
    height: int = 340
    # Below this width in pixels the figure scrolls sideways.
    least_width: int = 0
    legend: Sequence[Key] = ()


@dataclass(frozen=True)
class Mark:
    """A shape that the style sheet knows, between two shares of a track's width."""

    shape: str
    start: float
    end: float
    colour: str
    label: str = ""


@dataclass(frozen=True)
class Lane:
    name: str
    tracks: Sequence[Sequence[Mark]]
    figure: str = ""
    detail: str = ""


@dataclass(frozen=True)
class Lanes:
    """A picture with a named row for each thing."""

    lanes: Sequence[Lane]
    ticks: Sequence[tuple[float, str]] = ()
    legend: Sequence[Key] = ()


@dataclass(frozen=True)
class Cell:
    label: str = ""
    colour: str = ""


@dataclass(frozen=True)
class Grid:
    """A table of shaded cells."""

    corner: str
    columns: Sequence[str | Key]
    rows: Sequence[tuple[str, Sequence[Cell]]]
    legend: Sequence[Key] = ()


@dataclass(frozen=True)
class Chart:
    """One card. With several views, a menu picks among them."""

    title: str
    caption: str
    views: Mapping[str, Figure | Lanes | Grid]
    is_wide: bool = False
    opening_view: int = 0

    def __bool__(self) -> bool:
        return bool(self.views)


@dataclass(frozen=True)
class Remark:
    """A table's cell with small print. Code gets a button that copies it."""

    words: str
    small_print: str
    is_code: bool = False


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    rows: Sequence[Mapping[str, str | Key | Remark]]
    # Columns of words. The first is one too; the others hold numbers.
    prose: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.rows)


@dataclass(frozen=True)
class Notice:
    lead: str
    detail: str = ""


@dataclass(frozen=True)
class Finding:
    """What a section has to say in the opening."""

    topic: str
    lead: str
    details: Sequence[str]


@dataclass(frozen=True)
class Tiles:
    figures: Mapping[str, str]

    def __bool__(self) -> bool:
        return bool(self.figures)


@dataclass(frozen=True)
class Fold:
    """Blocks that the reader can open and close."""

    title: str
    summary: str
    blocks: Sequence["Block"]
    is_open: bool = False

    def __bool__(self) -> bool:
        return any(self.blocks)


# A block without data is false, and the page leaves it out.
Block = Chart | Table | Notice | Finding | Tiles | Fold | None


@dataclass(frozen=True)
class Section:
    title: str
    introduction: str
    blocks: Sequence[Block]
    finding: Finding | None = None


def render(build: Row, sections: Sequence[Section], clouds: Sequence[Spec]) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "default": vars}
    environment.filters.update(
        day=text.day,
        kind=lambda block: type(block).__name__,
        share=lambda share: f"{min(1, max(0, share)):.1%}",
    )
    sections = [section for section in sections if any(section.blocks)]
    return environment.get_template("report.html").render(
        build=build,
        sections=sections,
        links={
            section.finding.topic: at for at, section in enumerate(sections, 1) if section.finding
        },
        shared={"clouds": clouds, "template": style.TEMPLATE},
        plotly=get_plotlyjs(),
    )
