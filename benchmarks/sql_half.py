"""Benchmarks of the SQL half."""

import os
import subprocess
from dataclasses import replace
from functools import partial
from typing import Any

from benchmarks.inputs import MILLION, ROOT, SHAPES, catalogue, shop
from benchmarks.runs import build, build_until, contender, medians, part_of, query, show

_SQL_ONLY: dict[str, Any] = {"seg_clusterings": {}, "seg_forecast": False}
_SCORING = {path.stem for path in (ROOT / "models" / "rfm").rglob("*.sql")}
_BEHAVIOUR = {path.stem for path in (ROOT / "models" / "behaviour").rglob("*.sql")}


def rfm() -> None:
    """Today's RFM at a million orders, against the notebook and polars."""
    settings = _SQL_ONLY | {"seg_history": {"count": 0}, "seg_backtest_days": 0}
    for shape in SHAPES:
        work, path = f"{shape}, 1M orders", shop(shape, MILLION)
        ours, notebook, polars = medians(
            partial(build_until, "seg_rfm_customers", seg_orders={"path": path}, **settings),
            partial(contender, "rfm_peers", "with_notebook", path),
            partial(contender, "rfm_peers", "with_polars", path),
        )
        show(work, "our models, from the file", ours)
        show(work, "of those, the scoring models", part_of(ours, _SCORING), ours)
        show(work, "notebook", notebook, ours)
        show(work, "polars", polars, ours)


def history() -> None:
    """Twelve months of history and its moves, from a table of 5M orders, against polars."""
    for shape in SHAPES:
        work, path = f"{shape}, 5M orders", shop(shape, 5 * MILLION)
        ours = build_until(
            "seg_rfm_history",
            "int_seg__segment_moves",
            prepare=f"create table sales as from '{path}'",
            seg_orders={"table": "sales"},
            seg_backtest_days=0,
            **_SQL_ONLY,
        )
        ((count,),) = query("select count(*) from seg_rfm_history")
        show(work, "our models, from the table", replace(ours, answer=f"{count:,} rows"))
        show(work, "of those, the scoring models", part_of(ours, _SCORING), ours)
        show(work, "polars", contender("rfm_peers", "history_with_polars", path), ours)


def breadth() -> None:
    """Score groups, products and cohorts at a million orders, and at ten times the breadth."""
    for products, groups in ((10_000, 100), (100_000, 1_000)):
        orders = {
            "path": catalogue(MILLION, products, groups),
            "columns": {"product": "item"},
            "attributes": ["market"],
        }
        run = build("--threads", "1", seg_orders=orders, seg_score_by="market", **_SQL_ONLY)
        show(f"{groups:,} score groups", "the RFM models", part_of(run, _SCORING))
        show(f"{products:,} products", "the behaviour models", part_of(run, _BEHAVIOUR))
        show(f"{products:,} products", "of those, cohorts", part_of(run, ["seg_cohorts"]))


def postgres() -> None:
    """Whole builds on the server that the PG variables name, in a database of their own."""
    if "PGHOST" not in os.environ:
        print("| Postgres | skipped: run under pg_virtualenv | | | | |")
        return
    os.environ["PGDATABASE"] = "seg_benchmark"
    columns = "customer_id text, order_id text, order_date timestamp, amount numeric, status text"
    for shape in SHAPES:
        base = None
        for count in (100_000, MILLION):
            subprocess.run(["createdb", "seg_benchmark"], check=True)
            try:
                load = [f"create table sales ({columns})", r"\copy sales from pstdin csv header"]
                commands = [f"--command={each}" for each in [*load, "analyze sales"]]
                with shop(shape, count, "csv").open() as rows:
                    subprocess.run(["psql", "--quiet", *commands], stdin=rows, check=True)
                run = build("--target", "postgres", seg_orders={"table": "sales"})
            finally:
                subprocess.run(["dropdb", "seg_benchmark"], check=True)
            show(f"Postgres, {shape}, {count:,} orders", "first build", run, base := base or run)
