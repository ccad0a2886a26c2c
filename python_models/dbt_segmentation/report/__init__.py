"""One self-contained HTML page of the public tables."""

from pathlib import Path

from dbt_segmentation.errors import InputError
from dbt_segmentation.report.campaigns import campaigns_section
from dbt_segmentation.report.clustering import read_clusterings
from dbt_segmentation.report.clusters import clusters_section
from dbt_segmentation.report.cohorts import cohorts_section
from dbt_segmentation.report.diagnostics import diagnostics_fold
from dbt_segmentation.report.forecast import forecast_section
from dbt_segmentation.report.history import history_section
from dbt_segmentation.report.opening import left_out_fold, opening_section
from dbt_segmentation.report.page import Section, render
from dbt_segmentation.report.products import products_section
from dbt_segmentation.report.scatters import Cloud
from dbt_segmentation.report.score_groups import score_groups_section
from dbt_segmentation.report.scores import scores_fold
from dbt_segmentation.report.segments import segments_section
from dbt_segmentation.report.warehouse import Warehouse, open_warehouse


def write_report(database: Path, output: Path, schema: str | None = None) -> None:
    with open_warehouse(database, schema) as warehouse:
        page = _page(warehouse)
    try:
        if output.is_file() and not _is_html(output):
            raise InputError(f"--output would replace {output}, which is not HTML. Name another.")
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(page, encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror}. Change --output.") from None


def _page(warehouse: Warehouse) -> str:
    # First, since the tables of an earlier version fail here with a clear message.
    warehouse.rows("select description from seg_rfm_segments")
    clouds = [Cloud.of(clustering) for clustering in read_clusterings(warehouse)]
    folds = [
        left_out_fold(warehouse),
        scores_fold(warehouse),
        *(diagnostics_fold(cloud) for cloud in clouds if cloud.clustering.results),
    ]
    sections = [
        segments_section(warehouse),
        forecast_section(warehouse),
        history_section(warehouse),
        campaigns_section(warehouse),
        products_section(warehouse),
        cohorts_section(warehouse),
        score_groups_section(warehouse),
        *map(clusters_section, clouds),
        Section("Diagnostics", "For whoever wants to check the figures.", folds),
    ]
    sections.insert(0, opening_section(warehouse, sections))
    return render(warehouse.build, sections, [cloud.columns for cloud in clouds])


def _is_html(path: Path) -> bool:
    """A file that says so, or a text file that is named so."""
    with path.open("rb") as file:
        start = file.read(1024).lower()
    is_named_so = path.resolve().suffix.lower() in (".html", ".htm")
    return start.startswith(b"<!doctype html") or (is_named_so and b"\0" not in start)
