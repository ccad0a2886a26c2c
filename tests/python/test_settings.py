"""Bad settings stop the build with the setting, the rule and the value."""

import shutil

import pytest

from builds import PROJECT, RFM_ONLY, Warehouse, write_csv


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (
            {"seg_score_levels": "ten"},
            'seg_score_levels must be a whole number from 2 to 9; got "ten"',
        ),
        ({"seg_score_levels": 4}, "seg_score_levels must be 5 unless seg_segment_map"),
        ({"seg_lookback": 30}, 'got "seg_lookback"'),
        (
            {"seg_as_of_date": "2023-02-29"},
            'seg_as_of_date must be a date such as 2024-12-31; got "2023-02-29"',
        ),
        ({"seg_orders": "a.csv"}, 'seg_orders must be a dict; got "a.csv"'),
        (
            {"seg_orders": {"path": "a", "columns": {"total": "x"}}},
            "seg_orders.columns must have keys among",
        ),
        (
            {"seg_orders": {"path": "a"}, "seg_olist": {"path": "b"}},
            "left out when seg_olist is set",
        ),
        (
            {"seg_cutoffs": {"frequency": [1, 4, 2, 9]}},
            "seg_cutoffs.frequency must be a list of rising numbers",
        ),
        (
            {"seg_orders": {"model": "{{ ref('orders') }}"}},
            "dbt does not render Jinja inside a dict or a list. Write the plain name",
        ),
        ({"seg_orders": {"path": "{{ env_var('A') }}"}}, "let the shell fill it in under --vars"),
    ],
)
def test_message(warehouse, settings, message):
    assert message in warehouse.refusal(**settings)
    assert not warehouse.database.exists()


def test_an_own_segment_map(tmp_path):
    project = tmp_path / "project"
    for folder in ("macros", "models", "python_models", "seeds", "tests"):
        shutil.copytree(PROJECT / folder, project / folder)
    for name in ("dbt_project.yml", "profiles.yml", ".dbtignore"):
        shutil.copy(PROJECT / name, project)
    warehouse = Warehouse(tmp_path, project)
    settings = {"seg_segment_map": "tiers", "seg_score_levels": 3, "seg_demo_customers": 300}
    rows = [(1, "3..", "it's new"), (2, "1..|2[12].|23[23]", "rest"), (3, "33.|23", "never")]

    write_csv(project / "seeds" / "tiers.csv", "priority,pattern,segment", rows)
    assert "gives no segment to 231." in warehouse.refusal(*RFM_ONLY, **settings)

    write_csv(
        project / "seeds" / "tiers.csv", "priority,pattern,segment", [*rows, (4, ".*", "rest")]
    )
    warehouse.build(*RFM_ONLY, **settings)
    assert warehouse.rows(
        "select distinct recency_score, segment from seg_rfm_customers order by 1"
    ) == [(1, "rest"), (2, "rest"), (3, "it's new")]
    assert "earlier one takes: 33.|23 for never" in warehouse.output
