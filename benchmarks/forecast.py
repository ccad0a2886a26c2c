"""The forecast against its peers: `python -m benchmarks.forecast [CUSTOMERS]`."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.inputs import ROOT, SCRATCH
from benchmarks.runs import Run, build, contender, medians, query
from dbt_segmentation.arrays import Floats

DAYS = 90
_HISTORY_DAYS = 730
# As in int_seg__forecast_snapshots: this many repeat buyers, and as many others.
_SAMPLE = 20_000
_MODELS = {path.stem for path in (ROOT / "models" / "forecast").rglob("*")}
# From summaries to scores, which is the peers' work, though for two dates and with the regression.
_FITTING = [f"int_seg__forecast_{name}" for name in ("snapshots", "fits", "scores")]


def _write_shop(count: int, orders_path: Path, summary_path: Path) -> None:
    """Made-up customers who behave as MBG/NBD and Gamma-Gamma assume."""
    random = np.random.default_rng(0)
    rate = random.gamma(0.6, 1 / 40, count) + 1e-9
    stopping, scale = random.beta(0.9, 2.5, count), 15 / random.gamma(4, 1, count)
    customer, day = np.arange(count), random.uniform(0, _HISTORY_DAYS, count)
    rounds = []
    while len(customer):
        amount = random.gamma(6, scale[customer]).round(2) + 0.01
        rounds.append(pd.DataFrame({"customer": customer, "day": day // 1, "amount": amount}))
        day = day + random.exponential(1 / rate[customer])
        stays = (day < _HISTORY_DAYS) & (random.random(len(day)) > stopping[customer])
        customer, day = customer[stays], day[stays]

    orders = duckdb.from_df(pd.concat(rounds))
    orders.select(
        "'C' || customer as customer_id, date '2024-01-01' + day::int as order_date, amount"
    ).write_parquet(str(orders_path))
    days = orders.aggregate("customer, day, sum(amount) as amount")
    summary = days.aggregate(
        f"""count(*) - 1, max(day) - min(day), {_HISTORY_DAYS - 1} - min(day),
        min_by(amount, day), sum(amount) - min_by(amount, day)""",
        "customer",
    )
    np.save(summary_path, random.permutation(summary.df().to_numpy(float)))


def our_core(summary: Floats) -> Callable[[], float]:
    from dbt_segmentation.forecast.buyers import Buyers
    from dbt_segmentation.forecast.forecaster import Forecaster

    def buyers(rows: Floats) -> Buyers:
        repeats, span, tenure, first, rest = np.ascontiguousarray(rows.T)
        return Buyers(repeats, np.zeros_like(repeats), span, tenure, first, rest)

    def work() -> float:
        groups = [np.flatnonzero(summary[:, 0] > 0), np.flatnonzero(summary[:, 0] == 0)]
        sample = np.concatenate([rows[:_SAMPLE] for rows in groups])
        weight = np.concatenate(
            [np.full_like(rows[:_SAMPLE], max(1, len(rows) / _SAMPLE), float) for rows in groups]
        )
        with threadpool_limits(1, "blas"):
            core = Forecaster.fit_core(buyers(summary[sample]), weight, DAYS, season=1)
        return float(core.predict(buyers(summary)).expected_revenue.sum())

    return work


def _in_weeks(summary: Floats) -> pd.DataFrame:
    repeats, span, tenure, _, rest = summary.T
    mean = rest / np.maximum(repeats, 1)
    table = {"frequency": repeats, "recency": span / 7, "T": tenure / 7, "monetary_value": mean}
    return pd.DataFrame(table).reset_index(names="customer_id")


def lifetimes(summary: Floats) -> Callable[[], float]:
    from lifetimes import GammaGammaFitter, ModifiedBetaGeoFitter

    table = _in_weeks(summary)

    def work() -> float:
        timing, repeat = (table.frequency, table.recency, table["T"]), table[table.frequency > 0]
        purchases = ModifiedBetaGeoFitter().fit(*timing).predict(DAYS / 7, *timing)
        value = GammaGammaFitter().fit(repeat.frequency, repeat.monetary_value)
        worth = value.conditional_expected_average_profit(table.frequency, table.monetary_value)
        return float((purchases * worth).sum())

    return work


def pymc_marketing(summary: Floats) -> Callable[[], float]:
    from pymc_marketing import clv

    table = _in_weeks(summary)

    def work() -> float:
        purchases = clv.BetaGeoModel(data=table)
        value = clv.GammaGammaModel(data=table[table.frequency > 0])
        for model in (purchases, value):
            model.fit(method="map", progressbar=False)
        expected = purchases.expected_purchases(data=table, future_t=DAYS / 7)
        return float((expected * value.expected_customer_spend(data=table)).sum())

    return work


def _our_models(orders: Path) -> Run:
    """The forecast's own models in a build: summaries, snapshots, both fits and the backtest."""
    run = build("--threads", "1", "--select", "+tag:seg_forecast", seg_orders={"path": orders})
    ((revenue,),) = query("select sum(expected_revenue) from seg_forecasts")
    seconds = sum(seconds for name, seconds in run.model_seconds.items() if name in _MODELS)
    return replace(run, seconds=seconds, answer=revenue)


def main(count: int = 1_000_000) -> None:
    """The forecast's fit and scores against lifetimes, and pymc-marketing if it is installed."""
    SCRATCH.mkdir(parents=True, exist_ok=True)
    orders, summary = SCRATCH / "forecast-orders.parquet", SCRATCH / "forecast-summary.npy"
    _write_shop(count, orders, summary)
    names = ["our_core", *filter(find_spec, ["lifetimes", "pymc_marketing"])]
    runs = medians(
        *(partial(contender, "forecast", name, summary) for name in names),
        partial(_our_models, orders),
    )
    fitting = sum(runs[-1].model_seconds[name] for name in _FITTING)
    runs.append(replace(runs[-1], seconds=fitting))
    names += ["our models, from the orders", "of those, snapshots, fits and scores"]
    for name, run in zip(names, runs, strict=True):
        print(
            f"| Forecast, {count:,} customers | {name} | {run.seconds:.3f}",
            f"| {run.seconds / runs[0].seconds:.2f} | {run.megabytes:,.0f}",
            f"| expects {run.answer:,.0f} |",
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
