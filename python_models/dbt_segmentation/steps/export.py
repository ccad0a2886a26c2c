"""Publish the public tables as Parquet files, so that no reader sees a half-written one."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow as pa

from dbt_segmentation.engines import Frame, engine_for
from dbt_segmentation.errors import InputError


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
        # files here, under names that no search for Parquet files will find.
        staging = folder / ".staging"
        try:
            staging.mkdir(parents=True, exist_ok=True)
            for table in plan:
                engine.write_parquet(table["relation_name"], staging / table["table_name"])
                with (staging / table["table_name"]).open("rb+") as file:
                    os.fsync(file.fileno())
            for table in plan:
                path = folder / f"{table['table_name']}.parquet"
                published.append(str((staging / table["table_name"]).replace(path)))
        except OSError as error:
            old = ", ".join(f"{table['table_name']}.parquet" for table in plan[len(published) :])
            state = f"These files are still old: {old}." if published else "No file was replaced."
            raise InputError(
                f"seg_export_path: could not publish to {folder} ({error}). {state} "
                "Mend the cause, and build again."
            ) from error
        finally:
            shutil.rmtree(staging, ignore_errors=True)
        report(f"published {len(published)} tables to {folder}")
    return engine.frame(pa.table({"path": pa.array(published, pa.string())}))
