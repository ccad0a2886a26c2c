"""Online Retail in a host project that has stock dbt-postgres and nothing else."""

import os
import subprocess
from importlib.metadata import version

import pandas as pd
import pytest
import yaml

from builds import PROJECT, RFM_ONLY
from postgres import Postgres, assert_equal_rows
from shops import RETAIL_COLUMNS

pytestmark = pytest.mark.engines


TABLES = "rfm_customers rfm_segments rfm_history rfm_transitions rfm_backtest reconciliation"


def test_online_retail_equals_duckdbs_row_for_row(data, warehouse, tmp_path):
    path = data / "online_retail" / "online_retail.parquet"
    postgres = Postgres(tmp_path)
    postgres.load("retail", pd.read_parquet(path))

    host = tmp_path / "host"
    (host / "models").mkdir(parents=True)
    profile = yaml.safe_load((PROJECT / "profiles.yml").read_text())["segmentation"]
    files = {
        "dbt_project.yml": {
            "name": "host",
            "profile": "host",
            "flags": {"send_anonymous_usage_stats": False},
            "vars": {"seg_orders": {"source": "public.retail", "columns": RETAIL_COLUMNS}},
        },
        "profiles.yml": {"host": profile | {"target": "postgres"}},
        "packages.yml": {"packages": [{"local": str(PROJECT)}]},
        "models/sources.yml": {"sources": [{"name": "public", "tables": [{"name": "retail"}]}]},
    }
    for name, content in files.items():
        (host / name).write_text(yaml.safe_dump(content))
    needs = [f"--with={name}=={version(name)}" for name in ("dbt-core", "dbt-postgres")]
    environment = os.environ | {"PGDATABASE": postgres.name, "PYTHONPATH": ""}
    for command in ("deps", "build"):
        dbt = ["uv", "run", "--isolated", "--no-project", *needs, "dbt", command, "--warn-error"]
        subprocess.run(dbt, cwd=host, env=environment, check=True)

    warehouse.build(*RFM_ONLY, seg_orders={"path": str(path), "columns": RETAIL_COLUMNS})
    for table in TABLES.split():
        assert_equal_rows(postgres, warehouse, f"seg_{table}")
