"""Run the cluster steps on a bare DuckDB connection, as the Python models do, without dbt."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa

from dbt_segmentation.clustering import store
from dbt_segmentation.steps.features import load_features
from dbt_segmentation.steps.fits import check_settings, update_fits
from dbt_segmentation.steps.labels import label_customers
from dbt_segmentation.steps.rules import write_rules

# The store that 0.1.1 left after two builds, and the made-up people and labels of the second.
FORMAT_1 = Path(__file__).parent / "format_1"
PEOPLE = pd.read_csv(FORMAT_1 / "made_up_people.csv", index_col="customer_id")
CENTRES = {"a": (0, 0), "b": (10, 0), "c": (0, 10)}


def blobs(**sizes):
    """Made-up customers in separate groups. An id starts with its group's letter."""
    random = np.random.default_rng(0)
    rows = [
        (f"{name}{number}", *random.normal(CENTRES[name], 0.3))
        for name, size in sizes.items()
        for number in range(size)
    ]
    return pd.DataFrame(rows, columns=["customer_id", "u", "v"])


@dataclass
class Nights:
    """One database, whose table `fits` outlasts each night's run."""

    session: duckdb.DuckDBPyConnection = field(default_factory=duckdb.connect)

    def run(self, table, name="shop", /, *, full_refresh=False, accept=(), inputs=None, **settings):
        """The labels of one clustering of the table."""
        session = self.session
        self.keep("customers", pa.Table.from_pandas(table, preserve_index=False))
        features = [column for column in table if column != "customer_id"]
        values = {"id": "customer_id", "features": features, "describe": [], "refit": None}
        values |= {"table": "customers", "path": None} | settings
        everything = {
            "seg_clusterings": {name: values},
            "seg_time_zone": "UTC",
            "seg_accept_smaller_input": list(accept),
        }
        check_settings(everything)
        columns = values["features"] + values["describe"]
        listed = [{"name": name, "columns": columns, "relation_name": values["table"]}]
        inputs = {
            "clusterings": json.dumps(listed),
            "erased_table": None,
            "owner": "prod",
            "is_sole_owner": False,
            "deferred_store": None,
            "deferred_owner": None,
        } | (inputs or {})
        declared = {
            "settings": json.dumps(everything),
            "order_source": "none",
            "inputs": "{}",
            "is_empty_run": False,
        }
        frames = [session.from_arrow(pa.Table.from_pylist([each])) for each in (declared, inputs)]
        self.settings = frames[0]
        loaded = self.keep("features", load_features(session, *frames))
        fits = update_fits(session, *frames, loaded, "fits", full_refresh, print)
        in_use = self.keep("fits", fits).filter(
            f"owner = '{inputs['owner']}' and status <> 'unused'"
        )
        return label_customers(session, in_use, loaded, print).df()

    def rules(self, labels):
        """The rules of the last run's clusters."""
        labelled = self.keep("labels", pa.Table.from_pandas(labels.drop(columns="coordinates")))
        members = self.session.sql(
            "select features.*, algorithm, cluster_id"
            " from features join labels using (clustering, customer_id)"
        )
        return write_rules(self.session, self.settings, labelled, members).df()

    def stored(self):
        return store.read_rows(pa.table(self.session.table("fits")))

    def keep(self, name, frame):
        self.session.register("result", pa.table(frame))
        self.session.execute(f"create or replace table {name} as from result")
        return self.session.table(name)


def check_rules(session, source, labels, rules):
    """Run each rule on the source, and give the share of customers that a method's rules place."""
    agreements = {}
    for algorithm, own in rules.dropna(subset="rule").groupby("algorithm"):
        clusters = labels[labels.algorithm == algorithm].set_index("customer_id").cluster_id
        seen, hit_count = set(), 0
        for row in own.itertuples():
            picked = (
                session.sql(f"select customer_id from {source} where {row.rule}").df().customer_id
            )
            hits = (clusters[picked] == row.cluster_id).sum()
            assert row.rule_precision == hits / len(picked)
            assert row.rule_recall == hits / (clusters == row.cluster_id).sum()
            assert seen.isdisjoint(picked)
            seen, hit_count = seen | set(picked), hit_count + hits
        agreements[algorithm] = hit_count / len(clusters)
    return agreements
