"""Publish the public tables and the campaigns' lists, so that no reader sees half a file."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow as pa

from dbt_segmentation.engines import Engine, Frame, engine_for
from dbt_segmentation.errors import InputError
from dbt_segmentation.steps.mailing_lists import lists_in, write_lists


def publish(session: Any, plan_frame: Frame, report: Callable[[str], None]) -> Frame:
    """Stage every file, then rename each in the plan's order. Returns the paths published."""
    engine = engine_for(session)
    plan = engine.collect(plan_frame.filter("folder is not null")).sort_by("place").to_pylist()
    if plan and not plan[0]["is_whole_build"]:
        report("nothing is published, since this run did not build every public table in full")
        plan = []
    published: list[str] = []
    if plan:
        folder = Path(plan[0]["folder"]).expanduser()
        # Inside the folder, so that a rename stays on one file system. A killed build may leave
        # files here, under names that no search for Parquet or CSV files will find.
        staging = folder / ".staging"
        moves: dict[Path, Path] = {}
        try:
            staging.mkdir(parents=True, exist_ok=True)
            moves = _stage(engine, plan, staging, folder)
            # The last file marks a whole build, so it is absent while the others are replaced.
            for stale in [*list(moves)[-1:], *(lists_in(folder / "campaigns") - moves.keys())]:
                stale.unlink(missing_ok=True)
            for path, staged in moves.items():
                path.parent.mkdir(exist_ok=True)
                published.append(str(staged.replace(path)))
        except OSError as error:
            old = ", ".join(str(path.relative_to(folder)) for path in list(moves)[len(published) :])
            state = f"These are old or absent: {old}." if moves else "No file was replaced."
            raise InputError(
                f"seg_export_path: could not publish to {folder} ({error}). {state} "
                "Mend the cause, and build again."
            ) from error
        finally:
            shutil.rmtree(staging, ignore_errors=True)
        report(f"published {len(published)} files to {folder}")
    return engine.frame(pa.table({"path": pa.array(published, pa.string())}))


def _stage(
    engine: Engine, plan: list[dict[str, Any]], staging: Path, folder: Path
) -> dict[Path, Path]:
    """Each path to publish with its staged file, the campaigns' lists first."""
    tables = {}
    for table in plan:
        name = table["table_name"]
        engine.write_parquet(table["relation_name"], staging / name)
        tables[folder / f"{name}.parquet"] = staging / name
    lists = write_lists(staging / "seg_campaign_results", staging / "seg_campaign_recipients")
    moves = {folder / "campaigns" / f"{name}.csv": path for name, path in lists.items()} | tables
    for staged in moves.values():
        with staged.open("rb+") as file:
            os.fsync(file.fileno())
    return moves
