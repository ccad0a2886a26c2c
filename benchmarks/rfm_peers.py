"""RFM without this package: in polars, and as the usual pandas notebook does it."""

import csv
from datetime import date
from pathlib import Path

import pandas as pd
import polars as pl

from benchmarks.inputs import OLIST, ROOT, SCRATCH

_EXCLUDED = ["canceled", "cancelled", "unavailable"]


def _patterns() -> dict[str, str]:
    with (ROOT / "seeds" / "seg_default_segment_map.csv").open() as file:
        return {f"^({row['pattern']})$": row["segment"] for row in csv.DictReader(file)}


def scan(path: Path | str) -> pl.LazyFrame:
    return pl.scan_parquet(path)


def olist_orders() -> pl.LazyFrame:
    """The three tables that RFM needs. The package reads and profiles all nine."""
    orders, customers, payments = (
        pl.scan_csv(OLIST / f"olist_{name}_dataset.csv")
        for name in ("orders", "customers", "order_payments")
    )
    amounts = payments.group_by("order_id").agg(pl.sum("payment_value"))
    return (
        orders.join(customers, on="customer_id")
        .join(amounts, on="order_id", how="left")
        .select(
            "order_id",
            customer_id="customer_unique_id",
            order_date=pl.col("order_purchase_timestamp").str.to_datetime("%Y-%m-%d %H:%M:%S"),
            amount=pl.col("payment_value").fill_null(0).round(2),
            status="order_status",
        )
    )


def polars_rfm(orders: pl.LazyFrame, as_of: date | None = None) -> pl.DataFrame:
    def score(metric: pl.Expr) -> pl.Expr:
        return 1 + pl.sum_horizontal(metric > metric.quantile(fifth / 5) for fifth in range(1, 5))

    codes = pd.Series(
        [r * 100 + f * 10 + m for r in range(1, 6) for f in range(1, 6) for m in range(1, 6)]
    )
    segments = dict(zip(codes, codes.astype(str).replace(_patterns(), regex=True), strict=True))
    last = pl.col("last")
    return (
        orders.filter(~pl.col("status").is_in(_EXCLUDED))
        .group_by("customer_id")
        .agg(
            first=pl.min("order_date").dt.date(),
            last=pl.max("order_date").dt.date(),
            frequency=pl.n_unique("order_id"),
            monetary=pl.sum("amount"),
        )
        .with_columns(recency=((pl.lit(as_of) if as_of else last.max()) - last).dt.total_days())
        .with_columns(
            code=(6 - score(pl.col("recency"))) * 100
            + score(pl.col("frequency")) * 10
            + score(pl.col("monetary"))
        )
        .with_columns(segment=pl.col("code").replace_strict(segments))
        .collect()
    )


def with_polars(path: str) -> str:
    return f"{len(polars_rfm(scan(path))):,} customers"


def history_with_polars(path: str) -> str:
    """Twelve month ends and the last day, each written to Parquet with its moves."""
    orders = pl.read_parquet(path).lazy()
    today = orders.select(pl.max("order_date").dt.date()).collect().item()
    month_ends = pd.date_range(end=today.replace(day=1), periods=12, freq="ME").date
    earlier, count = None, 0
    for as_of in [*month_ends, today]:
        rfm = polars_rfm(orders.filter(pl.col("order_date").dt.date() <= as_of), as_of)
        rfm.write_parquet(SCRATCH / f"history-{as_of}.parquet")
        if earlier is not None:
            moves = rfm.select("customer_id", "segment", "monetary").join(
                earlier, on="customer_id", how="left"
            )
            moves = moves.filter(pl.col("segment").ne_missing(pl.col("segment_right")))
            moves.write_parquet(SCRATCH / f"moves-{as_of}.parquet")
        earlier, count = rfm.select("customer_id", "segment"), count + len(rfm)
    return f"{count:,} rows"


def with_lifetimes(orders: pl.LazyFrame, held_out_days: int) -> float:
    """The revenue that lifetimes expects in the 90 days after all but the held-out ones."""
    from lifetimes import GammaGammaFitter, ModifiedBetaGeoFitter

    day = pl.col("day")
    days = (
        orders.filter(~pl.col("status").is_in(_EXCLUDED))
        .group_by("customer_id", day=pl.col("order_date").dt.date().cast(pl.Int32))
        .agg(pl.sum("amount"))
        .with_columns(end=day.max() - held_out_days)
        .filter(day <= pl.col("end"), pl.col("amount") > 0)
    )
    table = (
        days.group_by("customer_id")
        .agg(
            repeats=pl.len() - 1,
            span=(day.max() - day.min()) / 7,
            age=(pl.first("end") - day.min()) / 7,
            worth=pl.mean("amount"),
        )
        .collect()
        .to_pandas()
        .astype({"repeats": int})
    )
    timing, regulars = (table.repeats, table.span, table.age), table[table.repeats > 0]
    purchases = ModifiedBetaGeoFitter(penalizer_coef=1e-4).fit(*timing).predict(90 / 7, *timing)
    value = GammaGammaFitter(penalizer_coef=1e-4).fit(regulars.repeats, regulars.worth)
    worth = value.conditional_expected_average_profit(table.repeats, table.worth)
    return float((purchases * worth).sum())


def with_notebook(path: str) -> str:
    orders = pd.read_parquet(path)
    orders = orders[~orders["status"].isin(_EXCLUDED)]
    today = orders["order_date"].max()
    rfm = orders.groupby("customer_id").agg(
        recency=("order_date", lambda dates: (today - dates.max()).days),
        frequency=("order_id", "nunique"),
        monetary=("amount", "sum"),
    )
    digits = [
        pd.qcut(rfm[metric].rank(method="first"), 5, labels=list(labels)).astype(str)
        for metric, labels in (("recency", "54321"), ("frequency", "12345"), ("monetary", "12345"))
    ]
    rfm["segment"] = (digits[0] + digits[1] + digits[2]).replace(_patterns(), regex=True)
    return f"{len(rfm):,} customers"
