"""A database that another process holds, too little memory, and a file that cannot be replaced."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pyarrow as pa
import pytest
import yaml
from dbt.adapters.duckdb.credentials import DuckDBCredentials
from dbt.adapters.duckdb.environments.local import LocalEnvironment
from dbt_common.exceptions import DbtRuntimeError

from builds import PROJECT
from dbt_segmentation.engines import engine_for, wait_for_lock
from dbt_segmentation.errors import InputError
from dbt_segmentation.reader import read_file
from dbt_segmentation.steps.export import publish

HOLD = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"


@pytest.fixture
def locked(tmp_path, monkeypatch):
    """The profile's connection to a file that a reader holds until `clock.release_at`."""
    path = str(tmp_path / "held.duckdb")
    clock = SimpleNamespace(now=0, release_at=float("inf"))
    profile = yaml.safe_load((PROJECT / "profiles.yml").read_text())["segmentation"]
    plugins = profile["outputs"]["duckdb"]["plugins"]
    credentials = DuckDBCredentials.from_dict({"path": path, "plugins": plugins})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD, path], **pipes) as reader:

        def sleep(_):
            clock.now += 5
            if clock.now >= clock.release_at:
                reader.stdin.close()
                reader.wait()

        reader.stdout.readline()
        fake = SimpleNamespace(sleep=sleep, monotonic=lambda: clock.now)
        monkeypatch.setattr(wait_for_lock, "time", fake)
        yield LocalEnvironment(credentials), clock


@pytest.mark.parametrize("seconds", [20, 55])
def test_a_reader_is_waited_for(locked, seconds):
    environment, clock = locked
    clock.release_at = seconds
    assert environment.handle().cursor().execute("select 1").fetchall() == [(1,)]
    assert clock.now == seconds


def test_a_lock_that_stays_costs_one_minute_however_often_dbt_connects(locked):
    environment, clock = locked
    for _ in range(6):
        with pytest.raises(DbtRuntimeError, match=r"held .*held\.duckdb for 60 s"):
            environment.handle()
    assert clock.now == 60


def test_running_out_of_memory_names_the_limit(tmp_path):
    path = tmp_path / "customers.csv"
    path.write_text("id,spend\n" + "1,2\n" * 1_000_000)
    engine = engine_for(duckdb.connect(config={"memory_limit": "2MB", "threads": 1}))
    with pytest.raises(InputError, match="SEG_MEMORY_LIMIT"):
        engine.collect(engine.sql("select len(list(range)) from range(10000000)"))
    with pytest.raises(InputError, match="SEG_MEMORY_LIMIT"):
        read_file(engine.session, path)


def test_a_batch_that_fails_leaves_no_table_of_the_earlier_ones():
    session = duckdb.connect()
    session.execute("create table numbers as select range as n from range(1000000)")
    engine, schema = engine_for(session), pa.schema({"n": pa.int64()})

    def fail_late(batch):
        if batch["n"][0].as_py() > 0:
            raise ValueError("a later batch failed")
        return batch

    engine.map(session.table("numbers"), lambda batch: batch, schema).create("whole")
    assert session.sql("select count(distinct n) from whole").fetchall() == [(1_000_000,)]
    with pytest.raises(Exception, match="a later batch failed"):
        engine.map(session.table("numbers"), fail_late, schema).create("partial")
    assert not engine.exists("partial")


def test_a_failed_publish_says_which_files_are_old(tmp_path, monkeypatch):
    session = duckdb.connect()
    session.execute("create table t as select 1 as n; create table none (campaign text)")
    plan = session.sql(
        f"select *, '{tmp_path}' as folder, true as is_whole_build from (values"
        " (0, 'seg_campaign_results', 'none'), (1, 'a', 't'), (2, 'b', 't'), (3, 'c', 't'))"
        " as t(place, table_name, relation_name)"
    )
    publish(session, plan, print)
    session.execute("update t set n = 2")
    replace = Path.replace

    def as_on_windows(staged, path):
        if path.stem == "b":
            raise PermissionError("The file is being used by another process")
        return replace(staged, path)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(
        InputError, match=r"another process.*old or absent: b\.parquet, c\.parquet\."
    ):
        publish(session, plan, print)
    values = [duckdb.read_parquet(f"{tmp_path}/{name}.parquet").fetchall()[0] for name in "ab"]
    assert values == [(2,), (1,)]
    assert not (tmp_path / "c.parquet").exists()
