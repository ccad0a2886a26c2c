"""Time one contender or one dbt build, in a process of its own."""

import json
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import duckdb

from benchmarks.inputs import ROOT, SCRATCH

DATABASE = SCRATCH / "warehouse.duckdb"
# Anything slower is timed once.
_ONCE_SECONDS = 45
_PROGRAMS = Path(sys.executable).parent
# A child's peak starts from that of the process it was forked from, so a small one starts it.
_LAUNCHER = (
    "import resource, subprocess, sys; code = subprocess.call(sys.argv[1:], stdout=sys.stderr);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss); sys.exit(code)"
)


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    answer: Any = None
    model_seconds: dict[str, float] = field(default_factory=dict)


def show(work: str, who: str, run: Run, base: Run | None = None) -> None:
    ratio = f"{run.seconds / base.seconds:.2f}" if base else ""
    cells = (work, who, f"{run.seconds:.3f}", ratio, f"{run.megabytes:,.0f}", run.answer or "")
    print("|", " | ".join(cells), "|", flush=True)


def program(name: str, *arguments: str) -> Run:
    """The whole life of a program from this environment."""
    SCRATCH.mkdir(parents=True, exist_ok=True)
    threads = str(os.cpu_count())
    environment = os.environ | {
        "SEG_DATABASE": str(DATABASE),
        "DBT_TARGET_PATH": str(SCRATCH / "dbt"),
        "DBT_LOG_PATH": str(SCRATCH / "dbt"),
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), threads),
    }
    command = [sys.executable, "-S", "-c", _LAUNCHER, str(_PROGRAMS / name), *arguments]
    start = time.perf_counter()
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{name} failed:\n{done.stderr[-3000:]}")
    peak = int(done.stdout) / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Run(time.perf_counter() - start, peak)


def contender(module: str, name: str, *arguments: object, is_whole: bool = False) -> Run:
    """A function's time, without starting Python and loading its points unless `is_whole`."""
    output = SCRATCH / "answer.pickle"
    run = program(
        "python", "-m", "benchmarks.worker", module, name, str(output), *map(str, arguments)
    )
    seconds, answer = pickle.loads(output.read_bytes())
    return Run(run.seconds if is_whole else seconds, run.megabytes, answer)


def build(*flags: str, is_first: bool = True, prepare: str = "", **settings: Any) -> Run:
    """`dbt build`, tests included, after the SQL in `prepare`. A first build has no database and
    no saved parse.
    """
    if is_first:
        for path in (
            DATABASE,
            DATABASE.with_suffix(".duckdb.wal"),
            SCRATCH / "dbt" / "partial_parse.msgpack",
        ):
            path.unlink(missing_ok=True)
    if prepare:
        with duckdb.connect(
            DATABASE, config={"storage_compatibility_version": "v1.0.0"}
        ) as database:
            database.execute(prepare)
    run = program("dbt", "build", "--vars", json.dumps(settings, default=str), *flags)
    results = json.loads((SCRATCH / "dbt" / "run_results.json").read_text())["results"]
    models = {
        result["unique_id"].split(".")[-1]: result["execution_time"]
        for result in results
        if result["unique_id"].startswith("model.")
    }
    return Run(run.seconds, run.megabytes, f"models sum to {sum(models.values()):.1f} s", models)


def build_until(*models: str, **settings: Any) -> Run:
    """The summed time of these models and all before them, which run one at a time."""
    selection = " ".join(f"+{name}" for name in models)
    run = build("--threads", "1", "--select", selection, **settings)
    return part_of(run, run.model_seconds)


def part_of(run: Run, models: Collection[str]) -> Run:
    seconds = sum(each for name, each in run.model_seconds.items() if name in models)
    return replace(run, seconds=seconds, answer=None)


def medians(*contenders: Callable[[], Run]) -> list[Run]:
    """Each one's median run of five, taken in turn so that a slow spell falls on all alike."""
    runs = [[each()] for each in contenders]
    for _ in range(4):
        for each, own in zip(contenders, runs, strict=True):
            if own[0].seconds < _ONCE_SECONDS:
                own.append(each())
    return [sorted(own, key=lambda run: run.seconds)[len(own) // 2] for own in runs]


def query(sql: str) -> list[Any]:
    with duckdb.connect(DATABASE, read_only=True) as connection:
        return connection.execute(sql).fetchall()
