"""One self-contained HTML page of the public tables."""

import os
from pathlib import Path

from dbt_segmentation.errors import InputError
from dbt_segmentation.report.clustering import read_clusterings
from dbt_segmentation.report.clusters import clusters_section
from dbt_segmentation.report.diagnostics import diagnostics_section
from dbt_segmentation.report.overview import overview_section
from dbt_segmentation.report.page import render
from dbt_segmentation.report.rfm import rfm_sections
from dbt_segmentation.report.scatters import Cloud
from dbt_segmentation.report.warehouse import open_warehouse


def write_report(database: Path, output: Path, schema: str | None = None) -> None:
    with open_warehouse(database, schema) as warehouse:
        if os.path.exists(output) and output.samefile(database):
            raise InputError(
                f"--output would overwrite the database {database}. Name another file."
            )
        clouds = [Cloud.of(clustering) for clustering in read_clusterings(warehouse)]
        segments, scores = rfm_sections(warehouse)
        sections = [
            overview_section(warehouse),
            *segments,
            *map(clusters_section, clouds),
            *scores,
            *(diagnostics_section(cloud) for cloud in clouds if cloud.clustering.results),
        ]
        page = render(warehouse.build, sections, [cloud.columns for cloud in clouds])
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(page, encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror}. Change --output.") from None
