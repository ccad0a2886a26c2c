"""The campaigns' CSV files."""

import csv
from pathlib import Path

import duckdb
import pytest

from dbt_segmentation.errors import InputError
from dbt_segmentation.steps.export import publish

FORMULAS = [
    "=1+1",
    "+SUM(A1)",
    "-2+3+cmd|' /C calc'!A0",
    "@SUM(A1)",
    "\t=1",
    "\r=1",
    "  =1",
    "\uff1d1",
    "+44 20 7946 0958\n=1",
]
TEXTS = ["+44 20 7946 0958", "+1 (555) 010-0100", "-12.5", 'O\'Neil, "Zoë"\nJr', "a=b", "007"]


def publish_lists(folder, campaigns, cells=("x",)):
    """Each cell is a recipient of the first campaign."""
    session = duckdb.connect()
    session.execute("create table results as select unnest(?::text[]) as campaign", [campaigns])
    session.execute(
        "create table recipients as select ?::text as campaign, 'c' || rank as customer_id, rank,"
        ' cell as "=name" from unnest(?::text[]) with ordinality as cells(cell, rank)'
        " where campaign is not null order by rank desc",
        [campaigns[0] if campaigns else None, list(cells)],
    )
    plan = session.sql(
        "select *, ? as folder, true as is_whole_build from (values"
        " (1, 'seg_campaign_recipients', 'recipients'), (2, 'seg_campaign_results', 'results'),"
        " (3, 'seg_build', 'results')) as tables(place, table_name, relation_name)",
        params=[str(folder)],
    )
    publish(session, plan, print)


def rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def test_no_cell_runs_as_a_formula_and_other_text_is_unchanged(tmp_path):
    publish_lists(folder := tmp_path / "it's [1]", ["a", "nobody left"], FORMULAS + TEXTS)
    header, *lines = rows(folder / "campaigns" / "a.csv")
    assert header == ["campaign", "customer_id", "rank", "'=name"]
    assert [line[-1] for line in lines] == [f"'{cell}" for cell in FORMULAS] + TEXTS
    assert rows(folder / "campaigns" / "nobody left.csv") == [header]


def test_old_lists_go_and_the_users_own_files_stay(tmp_path):
    publish_lists(tmp_path, ["Été 2.0", "b"])
    lists = tmp_path / "campaigns"
    (lists / "sent.csv").write_bytes((lists / "Été 2.0.csv").read_bytes())
    (lists / "notes.csv").write_bytes(b"\xff\xfe")
    publish_lists(tmp_path, [])
    assert {path.name for path in lists.iterdir()} == {"sent.csv", "notes.csv"}


def test_seg_build_is_absent_while_the_files_are_of_two_builds(tmp_path, monkeypatch):
    publish_lists(tmp_path, ["a"])
    replace = Path.replace

    def fail_late(staged, path):
        if path.stem == "seg_campaign_results":
            raise PermissionError("in use")
        return replace(staged, path)

    monkeypatch.setattr(Path, "replace", fail_late)
    with pytest.raises(InputError, match=r"absent: seg_campaign_results\.parquet, seg_build"):
        publish_lists(tmp_path, ["a"])
    assert not (tmp_path / "seg_build.parquet").exists()
