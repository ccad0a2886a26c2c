"""Run real dbt builds, and read their tables."""

import csv
import json
import multiprocessing
import os
from dataclasses import dataclass
from pathlib import Path

import duckdb

PROJECT = Path(__file__).resolve().parents[2]
# Selects the RFM tables and what they need, for tests that have no use for clusters.
RFM_ONLY = ("--select", "+tag:seg_rfm")
LEDGER_ONLY = ("--select", "+seg_rfm_customers +seg_reconciliation")

# Each build gets a process of its own, forked from one that has already imported dbt.
# That process finds its modules only through the environment.
_PATHS = [str(Path(__file__).parent), *filter(None, [os.environ.get("PYTHONPATH")])]
os.environ["PYTHONPATH"] = os.pathsep.join(_PATHS)
# Two builds run at once, and a library's idle threads would spin on the other's core.
os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(["warm_dbt", "pandas", "builds"])


def _run_dbt(arguments, environment, project, console):
    from dbt.cli.main import dbtRunner

    os.environ.update(environment)
    os.chdir(project)
    with console.open("w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    raise SystemExit(0 if dbtRunner().invoke(arguments).success else 1)


@dataclass
class Warehouse:
    """A database in a folder of its own, and the console output of its latest build."""

    folder: Path
    project: Path = PROJECT
    output: str = ""

    @property
    def database(self):
        return self.folder / "warehouse.duckdb"

    @property
    def console(self):
        return self.folder / "console.txt"

    def start(self, *flags, command="build", environment=None, **settings):
        if RFM_ONLY[1] in flags:
            # The segments' expected revenue would bring the whole forecast with it.
            settings.setdefault("seg_forecast", False)
        arguments = [command, "--no-use-colors", "--vars", json.dumps(settings, ensure_ascii=False)]
        arguments += ["--log-level-file", "none", *flags]
        environment = {
            "SEG_DATABASE": str(self.database),
            "DBT_TARGET_PATH": str(self.folder / "target"),
            "DBT_LOG_PATH": str(self.folder / "logs"),
            **(environment or {}),
        }
        process = _PROCESSES.Process(
            target=_run_dbt, args=(arguments, environment, self.project, self.console)
        )
        process.start()
        return process

    def _succeeds(self, *flags, **settings):
        process = self.start(*flags, **settings)
        process.join()
        self.output = self.console.read_text()
        return process.exitcode == 0

    def build(self, *flags, **settings):
        assert self._succeeds(*flags, **settings), self.output[-4000:]
        return self

    def refusal(self, *flags, **settings):
        """The console output of a build that must stop, with a message and no traceback."""
        assert not self._succeeds(*flags, **settings), self.output[-4000:]
        assert "Traceback" not in self.output, self.output[-4000:]
        return self.output

    def rows(self, query):
        with duckdb.connect(self.database) as connection:
            return connection.execute(query).fetchall()

    def value(self, query):
        ((value,),) = self.rows(query)
        return value

    def frame(self, query):
        with duckdb.connect(self.database) as connection:
            return connection.sql(query).df()


def write_csv(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return str(path)
