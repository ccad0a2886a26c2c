"""The inputs: two public data sets, and made-up ones that are written once and kept."""

import os
from collections.abc import Callable
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("SEG_BENCHMARK_DATA", ROOT.parent / "shared" / "data"))
SCRATCH = ROOT / "target" / "benchmarks"
OLIST = DATA / "olist"
RETAIL = DATA / "online_retail" / "online_retail.parquet"
RETAIL_COLUMNS = {
    "order_id": "InvoiceNo",
    "order_date": "InvoiceDate",
    "quantity": "Quantity",
    "unit_price": "UnitPrice",
}
MILLION = 1_000_000
# Orders for each customer, on average.
SHAPES = {"one-time": 1.04, "regulars": 10.0}


def _kept(name: str, write: Callable[[Path], object]) -> Path:
    path = SCRATCH / name
    if not path.exists():
        SCRATCH.mkdir(parents=True, exist_ok=True)
        write(partial := path.with_name(f"partial-{name}"))
        partial.replace(path)
    return path


def shop(shape: str, order_count: int, suffix: str = "parquet") -> Path:
    """Made-up orders over two years. The shape `whales` gives five customers half of them."""

    def write(path: Path) -> None:
        random = np.random.default_rng(0)
        count = int(order_count / SHAPES.get(shape, 10))
        appetite = random.lognormal(0, 1, count)
        if shape == "whales":
            appetite[:5] = appetite.sum() / 5
        further = random.choice(count, order_count - count, p=appetite / appetite.sum())
        customer = random.permutation(np.concatenate([np.arange(count), further]))
        numbers = {
            "number": np.arange(order_count),
            "customer": customer,
            "second": np.sort(random.integers(0, 730 * 86_400, order_count)),
            "amount": random.lognormal(4, 0.7, count)[customer]
            * random.lognormal(0, 0.4, order_count),
            "is_cancelled": random.random(order_count) < 0.02,
        }
        orders = duckdb.from_df(pd.DataFrame(numbers)).select("""
            'C' || customer as customer_id, 'O' || number as order_id,
            timestamp '2024-01-01' + to_seconds(second) as order_date, round(amount, 2) as amount,
            case when is_cancelled then 'cancelled' else 'paid' end as status
        """)
        if suffix == "xlsx":
            orders.df().to_excel(path, index=False)
        else:
            (orders.write_csv if suffix == "csv" else orders.write_parquet)(str(path))

    return _kept(f"{shape}-{order_count}.{suffix}", write)


def catalogue(order_count: int, product_count: int, group_count: int) -> Path:
    """The regulars' orders, each with a made-up product and its customer's market."""
    orders = duckdb.read_parquet(str(shop("regulars", order_count))).select(f"""
        *, 'P' || floor({product_count} * (hash(order_id) / 2 ** 64) ** 2)::int as item,
        'M' || hash(customer_id) % {group_count} as market
    """)
    name = f"catalogue-{order_count}-{product_count}-{group_count}.parquet"
    return _kept(name, lambda path: orders.write_parquet(str(path)))


def wide_table(row_count: int, feature_count: int) -> Path:
    """Made-up customers in six overlapping groups."""

    def write(path: Path) -> None:
        random = np.random.default_rng(0)
        centres = random.normal(0, 2, (6, feature_count))
        values = centres[random.integers(0, 6, row_count)] + random.normal(
            size=(row_count, feature_count)
        )
        table = pd.DataFrame(values).add_prefix("feature_")
        table.rename_axis("customer_id").reset_index().to_parquet(path)

    return _kept(f"wide-{row_count}-{feature_count}.parquet", write)


def points(name: str) -> Path:
    """Three standardised columns in random order: a shop's RFM, or an awkward made-up shape."""

    def write(path: Path) -> None:
        random = np.random.default_rng(0)
        values = random.normal(size=(200_000, 3))
        if name == "sample":
            values = np.load(points("olist"))[:10_000]
        elif name == "ties":
            values = np.round(values * 2)
        elif name == "dense-blob":
            values[2_000:] *= 1e-3
        elif name == "far-outlier":
            values[0] = 1e9
        else:
            values = _rfm_values(name)
            values = (values - values.mean(axis=0)) / values.std(axis=0)
        np.save(path, random.permutation(values))

    return _kept(f"points-{name}.npy", write)


def _rfm_values(name: str) -> np.ndarray:
    from benchmarks import rfm_peers

    is_olist = name.startswith("olist")
    orders = rfm_peers.olist_orders() if is_olist else rfm_peers.scan(shop(name, 1_000_000))
    metrics = rfm_peers.polars_rfm(orders).sort("customer_id")
    values: np.ndarray = metrics.select("recency", "frequency", "monetary").to_numpy().astype(float)
    first_logged = 0 if name == "olist-logged" else 1
    values[:, first_logged:] = np.log1p(values[:, first_logged:])
    return values
