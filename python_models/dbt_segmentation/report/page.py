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
    traces: list[Spec]
    layout: Spec
    height: int = 340
    # Below this width in pixels the figure scrolls sideways.
    least_width: int = 0
    legend: Sequence[Key] = ()


@dataclass(frozen=True)
class Chart:
    """One card. With several views, a menu picks among them."""

    title: str
    caption: str
    views: Mapping[str, Figure]
    is_wide: bool = False

    def __bool__(self) -> bool:
        return bool(self.views)


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    rows: Sequence[Mapping[str, str | Key]]
    # Columns of words. The first is one too; the others hold numbers.
    prose: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.rows)


@dataclass(frozen=True)
class Notice:
    lead: str
    detail: str = ""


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
Block = Chart | Table | Notice | Tiles | Fold | None


@dataclass(frozen=True)
class Section:
    title: str
    introduction: str
    blocks: Sequence[Block]


def render(build: Row, sections: Sequence[Section], clouds: Sequence[Spec]) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "default": vars}
    environment.filters.update(day=text.day, kind=lambda block: type(block).__name__)
    return environment.get_template("report.html").render(
        build=build,
        sections=[section for section in sections if any(section.blocks)],
        shared={"clouds": clouds, "template": style.TEMPLATE},
        plotly=get_plotlyjs(),
    )
