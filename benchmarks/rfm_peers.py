"""RFM without this package: in polars, and as the usual pandas notebook does it."""

import csv
from pathlib import Path

import pandas as pd
import polars as pl

from benchmarks.inputs import OLIST, ROOT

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


def polars_rfm(orders: pl.LazyFrame) -> pl.DataFrame:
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
            last=pl.max("order_date").dt.date(),
            frequency=pl.n_unique("order_id"),
            monetary=pl.sum("amount"),
        )
        .with_columns(recency=(last.max() - last).dt.total_days())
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
