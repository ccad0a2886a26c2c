"""History, transitions and the scoring settings, against pandas on a made-up shop."""

import numpy as np
import pandas as pd
import pytest

from builds import RFM_ONLY, Warehouse
from reference import quantile_bins

LOOKBACK = 45
SETTINGS = {"seg_lookback_days": LOOKBACK, "seg_history": {"every": "week", "count": 20}}
METRICS = ["recency_days", "frequency", "monetary"]


@pytest.fixture(scope="module")
def orders():
    random = np.random.default_rng(0)
    count = 900
    return pd.DataFrame(
        {
            "customer_id": [f"c{number:03}" for number in random.integers(0, 150, count)],
            "order_id": [f"o{number}" for number in random.integers(0, 3, count)],
            "order_date": pd.Timestamp("2023-08-01")
            + pd.to_timedelta(random.integers(0, 208, count), "D"),
            "amount": random.integers(-20, 200, count) * random.choice([1] * 49 + [20], count),
        }
    )


def build(warehouse, orders, *flags, **settings):
    orders.to_csv(path := warehouse.folder / "orders.csv", index=False)
    return warehouse.build(*flags, seg_orders={"path": str(path)}, **settings)


@pytest.fixture(scope="module")
def shop(orders, tmp_path_factory):
    return build(
        Warehouse(tmp_path_factory.mktemp("history")), orders, seg_clusterings={}, **SETTINGS
    )


@pytest.fixture(scope="module")
def segments(shop):
    history = shop.frame("from seg_rfm_history")
    return history.pivot(index="customer_id", columns="as_of_date", values="segment").fillna(
        "absent"
    )


def metrics(orders, as_of, lookback=9999, counted="order_id"):
    rows = orders[(as_of - orders.order_date).dt.days.between(0, lookback - 1)]
    purchases = rows[rows.amount >= 0].groupby("customer_id")
    result = pd.DataFrame({"recency_days": (as_of - purchases.order_date.max()).dt.days})
    return result.assign(
        frequency=purchases[counted].nunique(), monetary=rows.groupby("customer_id").amount.sum()
    )


def test_each_date_is_scored_from_its_own_orders(shop, orders):
    history = shop.frame("from seg_rfm_history order by customer_id")
    sundays = pd.date_range(end="2024-02-18", periods=20, freq="W-SUN")
    assert sorted(set(history.as_of_date)) == [*sundays, pd.Timestamp("2024-02-24")]
    for as_of, ours in history.groupby("as_of_date"):
        expected = metrics(orders, as_of, LOOKBACK)
        assert ours.customer_id.tolist() == expected.index.tolist()
        assert ours[METRICS].to_numpy().tolist() == expected.to_numpy().tolist()
        scores = [6 - ours.recency_score, ours.frequency_score, ours.monetary_score]
        for metric, score in zip(METRICS, scores, strict=True):
            assert score.tolist() == expected[metric].map(quantile_bins(expected[metric])).tolist()
        low, high = (expected[["recency_days", "monetary"]].quantile(q) for q in (0.05, 0.95))
        excess = (expected[low.index] - (low + high) / 2).abs() - 2 * (high - low)
        assert ours.is_outlier.tolist() == ((excess > 1e-9) & (high > low)).any(axis=1).tolist()


def test_the_reference_gives_pandas_quintiles_without_ties():
    values = np.random.default_rng(0).permutation(500)[:60]
    bins = quantile_bins(values)
    assert [bins[value] for value in values] == (pd.qcut(values, 5, labels=False) + 1).tolist()


def test_transitions(shop, segments):
    expected = {}
    for earlier, later in zip(segments.columns, segments.columns[1:], strict=False):
        for pair, count in segments[[earlier, later]].value_counts().items():
            if pair != ("absent", "absent"):
                expected[earlier, later, *pair] = count
    ours = shop.frame("from seg_rfm_transitions").fillna("absent")
    keys = ["from_date", "to_date", "from_segment", "to_segment"]
    assert ours.set_index(keys).customer_count.to_dict() == expected


def test_previous_segment_and_since(shop, segments):
    for customer in (
        shop.frame("from seg_customers").fillna({"previous_segment": "none"}).itertuples()
    ):
        path = segments.loc[customer.customer_id]
        others = [segment for segment in path if segment not in (customer.segment, "absent")]
        assert customer.previous_segment == ["none", *others][-1]
        stay = (path == customer.segment)[::-1].cummin()
        assert customer.segment_since == stay[stay].index.min()


def test_no_clusterings_leave_the_cluster_tables_empty(shop):
    assert not shop.rows(
        "select 1 from seg_clusters union all select 1 from seg_cluster_evaluation"
    )


def test_later_orders_change_no_earlier_row(warehouse, shop, orders):
    build(warehouse, orders[orders.order_date <= "2024-01-28"], *RFM_ONLY, **SETTINGS)
    query = (
        "from seg_rfm_history where as_of_date between '2023-10-08' and '2024-01-28' order by all"
    )
    assert warehouse.rows(query) == shop.rows(query) != []


def test_ntile_fixed_cutoffs_days_and_a_set_date(warehouse, orders):
    settings = {
        "seg_scoring": "ntile",
        "seg_cutoffs": {"frequency": [1, 2, 4, 9]},
        "seg_frequency": "days",
    }
    build(warehouse, orders, *RFM_ONLY, seg_as_of_date="2024-01-31", **settings)
    ours = warehouse.frame("from seg_rfm_customers").set_index("customer_id").sort_index()
    expected = metrics(orders, pd.Timestamp("2024-01-31"), counted="order_date")
    assert ours.frequency.tolist() == expected.frequency.tolist()
    assert (
        ours.frequency_score.tolist()
        == (np.searchsorted([1, 2, 4, 9], expected.frequency) + 1).tolist()
    )
    ranked = expected.sort_values("recency_days", kind="stable").index.to_numpy()
    for place, customers in enumerate(np.array_split(ranked, 5)):
        assert set(ours.recency_score[customers]) == {5 - place}
    months = warehouse.frame(
        "select distinct as_of_date from seg_rfm_history order by 1"
    ).as_of_date
    assert months.tolist() == pd.date_range("2023-08-31", "2024-01-31", freq="ME").tolist()
    assert warehouse.value("select count(*) from seg_order_facts") == len(
        orders[
            orders.customer_id.isin(expected.index) & (orders.order_date <= "2024-01-31")
        ].groupby(["customer_id", "order_id"])
    )
