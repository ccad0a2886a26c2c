import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from pages import edited_copy

from builds import Warehouse
from dbt_segmentation.cli import main


@pytest.fixture
def refusal(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SEG_DATABASE", raising=False)

    def run(*arguments):
        assert main(["report", *map(str, arguments)]) == 1
        assert not Path("report.html").exists()
        (line,) = capsys.readouterr().err.splitlines()
        return line

    return run


def run_command(database):
    return subprocess.run(
        [Path(sys.executable).with_name("segmentation"), "report"],
        cwd=database.parent,
        env={**os.environ, "SEG_DATABASE": str(database)},
        capture_output=True,
        text=True,
    )


def test_the_command_writes_the_report_and_leaves_the_database_alone(demo, tmp_path):
    database = edited_copy(demo, tmp_path)
    before = database.read_bytes()
    assert run_command(database).stdout == "Wrote report.html\n"
    assert "Champions" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert database.read_bytes() == before


def test_a_missing_database(refusal):
    assert "no database at segmentation.duckdb" in refusal()
    assert not Path("segmentation.duckdb").exists()


def test_an_unbuilt_database(refusal):
    duckdb.connect("segmentation.duckdb").close()
    assert "no finished build" in refusal()


@pytest.mark.parametrize("name", ["notes.duckdb", "orders.csv"])
def test_a_file_that_is_no_database(refusal, name):
    Path(name).write_text("a,b\n1,2\n")
    assert name in refusal("--database", name)


def test_a_missing_table_or_schema(demo, refusal, tmp_path):
    database = edited_copy(demo, tmp_path, "drop table seg_clusters")
    assert "dbt build" in refusal("--database", database)
    assert "Schema other" in refusal("--database", database, "--schema", "other")


def test_a_partial_build(demo, refusal, tmp_path):
    partial = Warehouse(tmp_path)
    shutil.copy(demo.database, partial.database)
    partial.build("--select", "seg_rfm_segments")
    line = refusal("--database", partial.database)
    assert "seg_rfm_segments" in line
    assert "whole dbt build" in line


def test_an_unfinished_run_counts_only_against_its_own_schema(demo, refusal, tmp_path):
    runs = demo.value("select schema_name from duckdb_tables() where table_name = 'int_seg__runs'")
    killed = f"update {runs}.int_seg__runs set is_running = true{{}} where model = 'seg_clusters'"
    assert "seg_clusters" in refusal("--database", edited_copy(demo, tmp_path, killed.format("")))
    elsewhere = edited_copy(demo, tmp_path, killed.format(", owner = 'dev'"))
    assert main(["report", "--database", str(elsewhere)]) == 0


def test_a_locked_database(tmp_path):
    with duckdb.connect(tmp_path / "busy.duckdb"):
        finished = run_command(tmp_path / "busy.duckdb")
    (line,) = finished.stderr.splitlines()
    assert "is locked" in line
    assert finished.returncode == 1


@pytest.mark.parametrize(
    ("name", "start"),
    [("other.duckdb", None), ("other.html", None), ("orders.csv", b"a,b\n"), ("notes", b"")],
)
def test_only_an_html_file_is_replaced(demo, refusal, name, start):
    kept = demo.database.read_bytes() if start is None else start
    Path(name).write_bytes(kept)
    assert "not HTML" in refusal("--database", demo.database, "--output", name)
    assert Path(name).read_bytes() == kept


def test_an_earlier_report_is_replaced(demo, tmp_path):
    (tmp_path / "latest").write_text("<!DOCTYPE html>")
    assert main(["report", f"--database={demo.database}", f"--output={tmp_path / 'latest'}"]) == 0
    assert "Champions" in (tmp_path / "latest").read_text(encoding="utf-8")


def test_an_output_that_cannot_be_written(demo, refusal, tmp_path):
    assert "Cannot write" in refusal("--database", demo.database, "--output", tmp_path)


def test_a_folder_that_is_no_whole_export(refusal, tmp_path):
    assert "no finished export" in refusal("--database", tmp_path)
    Path("seg_build.parquet").write_text("cut short")
    assert "seg_build.parquet cannot be read" in refusal("--database", tmp_path)
    duckdb.sql("select 1 as version").write_parquet("seg_build.parquet")
    assert "whole dbt build" in refusal("--database", tmp_path)
