"""Give each cluster a rule, learnt from a sample of today's members and measured on them all."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from dbt_segmentation.clustering import rules
from dbt_segmentation.clustering.customers import Customers, is_text
from dbt_segmentation.engines import Engine, Frame, engine_for
from dbt_segmentation.steps.features import name_table
from dbt_segmentation.steps.settings import read_settings

SCHEMA = pa.schema(
    {
        "clustering": pa.string(),
        "algorithm": pa.string(),
        "cluster_id": pa.int32(),
        "rule": pa.string(),
        "rule_precision": pa.float64(),
        "rule_recall": pa.float64(),
    }
)
_SAMPLE_ROWS = 50_000
_SAMPLE_VALUES = 1_000_000
_LEAST_ROWS_PER_CLUSTER = 100
# Only the largest clusters get a rule. The rest stand together under a number that none has.
_MOST_CLUSTERS = 200
_THE_REST = 0
_KEY_RANGE = 1 << 60


def write_rules(
    session: Any, settings_frame: Frame, labels_frame: Frame, members_frame: Frame
) -> Frame:
    engine = engine_for(session)
    clusterings = read_settings(engine, settings_frame).values["seg_clusterings"]
    keys = "clustering, algorithm, cluster_id"
    query = f"select {keys}, count(*) as size from {engine.name(labels_frame)} group by {keys}"
    sizes: dict[str, dict[str, Counter[int]]] = {}
    for row in engine.collect(engine.sql(f"{query} order by {keys}")).to_pylist():
        by_algorithm = sizes.setdefault(row["clustering"], {})
        by_algorithm.setdefault(row["algorithm"], Counter())[row["cluster_id"]] = row["size"]

    members, rows = engine.name(members_frame), []
    for name, own_sizes in sizes.items():
        table = f"{members} join {name_table(engine, name)} using (clustering)"
        for row in _rules(engine, table, clusterings[name]["features"], own_sizes):
            rows.append(row | {"clustering": name})
    return engine.frame(pa.Table.from_pylist(rows, SCHEMA))


def _rules(
    engine: Engine, members: str, features: Sequence[str], sizes: Mapping[str, Counter[int]]
) -> Iterator[dict[str, Any]]:
    sample = _sample(engine, members, len(features), sizes)
    is_spark = type(engine).__name__ == "Spark"
    quote = partial(_literal, is_spark=is_spark)
    slots = {
        feature: f"{'text' if is_text(values) else 'number'}_{place}"
        for place, (feature, values) in enumerate(
            Customers.from_slots(sample, features).features.items(), start=1
        )
    }
    learnt, cases = {}, []
    for algorithm in sizes:
        own = sample.filter(pc.field("algorithm") == algorithm)
        values = {feature: own[slot] for feature, slot in slots.items()}
        found = rules.learn(values, own["target"].to_numpy(), own["weight"].to_numpy())
        learnt[algorithm] = {key: rule for key, rule in found.items() if key != _THE_REST}
        tests = [
            f"when {rules.to_sql(rule, slots.__getitem__, quote)} then {cluster_id}"
            for cluster_id, rule in found.items()
        ]
        cases.append(f"when {quote(algorithm)} then case {' '.join(tests)} end")

    picked = f"select algorithm, cluster_id, case algorithm {' '.join(cases)} end as picked"
    query = (
        "select algorithm, picked, count(*) as total,"
        " count(case when picked = cluster_id then 1 end) as hits"
        f" from ({picked} from {members} where algorithm is not null) group by algorithm, picked"
    )
    for row in engine.collect(engine.sql(query)).to_pylist():
        if rule := learnt[row["algorithm"]].get(row["picked"]):
            yield {
                "algorithm": row["algorithm"],
                "cluster_id": row["picked"],
                "rule": rules.to_sql(rule, partial(_identifier, is_spark=is_spark), quote),
                "rule_precision": row["hits"] / row["total"],
                "rule_recall": row["hits"] / sizes[row["algorithm"]][row["picked"]],
            }


def _sample(
    engine: Engine, members: str, feature_count: int, sizes: Mapping[str, Counter[int]]
) -> pa.Table:
    """The members with the lowest keys, more of them in a small cluster, and their weights."""
    wanted, cuts = min(_SAMPLE_ROWS, _SAMPLE_VALUES // feature_count), []
    for algorithm, counts in sizes.items():
        even_share = wanted / counts.total()
        for place, (cluster_id, size) in enumerate(counts.most_common()):
            has_rule = place < _MOST_CLUSTERS
            share = min(1, max(even_share, has_rule * _LEAST_ROWS_PER_CLUSTER / size))
            cuts.append(
                {
                    "algorithm": algorithm,
                    "cluster_id": cluster_id,
                    "target": cluster_id if has_rule else _THE_REST,
                    "last_key": int(share * _KEY_RANGE),
                    "weight": 1 / share,
                }
            )
    slots = ", ".join(f"number_{place}, text_{place}" for place in range(1, feature_count + 1))
    query = (
        f"select algorithm, target, weight, customer_id, customer_key, {slots} from {members}"
        f" join {engine.name(engine.frame(pa.Table.from_pylist(cuts)))}"
        " using (algorithm, cluster_id) where customer_key <= last_key"
    )
    return engine.collect(engine.sql(query)).sort_by("customer_key")


def _literal(text: str, is_spark: bool) -> str:
    escaped = (
        text.replace("\\", "\\\\").replace("'", "\\'") if is_spark else text.replace("'", "''")
    )
    return f"'{escaped}'"


def _identifier(name: str, is_spark: bool) -> str:
    """Quoted only where it must be, so that most rules read the same in any tool."""
    if re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", name) and name.lower() not in _keywords():
        return name
    mark = "`" if is_spark else '"'
    return mark + name.replace(mark, 2 * mark) + mark


@cache
def _keywords() -> set[str]:
    query = "select keyword_name from duckdb_keywords() where keyword_category <> 'unreserved'"
    with duckdb.connect() as connection:
        return {word for (word,) in connection.execute(query).fetchall()}
