"""The forecast's tables, from real builds."""

import json

import numpy as np
import pandas as pd
import pytest
from forecast_reference import customer_days, forecast, made_up_shop, summary
from sklearn.metrics import brier_score_loss, roc_auc_score

from builds import Warehouse, write_csv
from dbt_segmentation.forecast.forecaster import Forecast

FORECAST_ONLY = ("--select", "+tag:seg_forecast")
START = pd.Timestamp("2021-01-01")
TODAY, DAYS = 899, 60
THEN = TODAY - DAYS
ODD_ROWS = [
    ("free order only", 100, 0),
    *[("free, then paid", 100, 0), ("free, then paid", 200, 30)],
    *[("refunded at once", 100, 50), ("refunded at once", 100, -50)],
    *[("refund came first", 50, -20), ("refund came first", 100, 70)],
    *[("owed money", 100, 10), ("owed money", 150, 10), ("owed money", 880, -90)],
    *[("on the edges", day, 25) for day in (THEN - 90, THEN - 89, THEN, THEN + 1, TODAY)],
    ("after the as-of date", TODAY + 1, 40),
    ("refund only", 100, -5),
]


def build(warehouse, rows, today=TODAY):
    path = warehouse.folder / "orders.parquet"
    rows.assign(order_date=START + pd.to_timedelta(rows.day, "D")).to_parquet(path)
    return warehouse.build(
        *FORECAST_ONLY,
        seg_orders={"path": str(path)},
        seg_forecast={"days": DAYS},
        seg_as_of_date=str((START + pd.Timedelta(days=today)).date()),
        seg_lookback_days=365,
        seg_history={"count": 0},
    )


def internal(warehouse, name, condition):
    query = f"from main_seg_internal.int_seg__forecast_{name} where {condition}"
    return warehouse.frame(query).set_index("customer_id").sort_index()


def evaluation(warehouse):
    (row,) = warehouse.frame("from seg_forecast_evaluation").itertuples()
    return row


@pytest.fixture(scope="module")
def rows():
    """A made-up shop that loses half its sales in the two months after the as-of date each year,
    with more one-time buyers than the fit takes."""
    regulars = made_up_shop(3000, TODAY + 1, life=400)
    once = made_up_shop(30_000, TODAY + 1, seed=1, gap=1e9)
    rows = pd.concat([regulars, once.assign(customer_id=once.customer_id + 3000)])
    is_slow = (rows.day - TODAY - 1) % 365 < DAYS
    rows = rows[~is_slow | (np.arange(len(rows)) % 2 == 0)].drop(columns="has_order")
    odd = pd.DataFrame(ODD_ROWS, columns=rows.columns)
    return pd.concat([rows.astype({"customer_id": str}), odd], ignore_index=True)


@pytest.fixture(scope="module")
def days(rows):
    return customer_days(rows.customer_id, rows.day, rows.amount).query(f"day <= {TODAY}")


@pytest.fixture(scope="module")
def shop(rows, tmp_path_factory):
    return build(Warehouse(tmp_path_factory.mktemp("forecast")), rows)


@pytest.mark.parametrize(("is_backtest", "date"), [(False, TODAY), (True, THEN)])
def test_summaries_and_snapshots_follow_their_definitions(shop, days, is_backtest, date):
    wanted = summary(days, date, DAYS)
    ours = internal(shop, "buyers", f"is_backtest = {is_backtest}")[wanted.columns]
    pd.testing.assert_frame_equal(ours, wanted, check_dtype=False)

    sample = internal(shop, "snapshots", f"is_backtest = {is_backtest} and snapshot = 0")
    assert len(sample) < 0.8 * len(wanted)
    assert sample.weight.sum() == pytest.approx(len(wanted), rel=0.01)
    assert (sample.repeat_count > 0).sum() == (wanted.repeat_count > 0).sum()
    for snapshot, before in [(1, DAYS), (6, DAYS + 150)]:
        wanted = summary(days[days.customer_id.isin(sample.index)], date - before, DAYS)
        ours = internal(shop, "snapshots", f"is_backtest = {is_backtest} and snapshot = {snapshot}")
        pd.testing.assert_frame_equal(ours[wanted.columns], wanted, check_dtype=False)


def test_the_slow_season_is_found_and_no_other(shop):
    query = "select season from main_seg_internal.int_seg__forecast_dates order by is_backtest"
    ((today,), (then,)) = shop.rows(query)
    year = (365 - DAYS / 2) / 365
    assert today == pytest.approx(0.5 / year, abs=0.04)
    assert then == pytest.approx(1 / year, abs=0.09)
    assert json.loads(evaluation(shop).parameters)["season"] == today


def test_the_sample_forecasts_what_everyone_would(shop, days):
    season = json.loads(evaluation(shop).parameters)["season"]
    wanted = forecast(days, TODAY, DAYS, season)[list(Forecast._fields)]
    ours = shop.frame("from seg_forecasts").set_index("customer_id").sort_index()
    assert ours.index.equals(wanted.index)
    assert ((ours - wanted).abs().sum() < 0.01 * wanted.sum()).all()
    assert (ours >= 0).all(axis=None)


def test_the_backtest_adds_up(shop, days):
    buyers = summary(days, THEN, DAYS).join(internal(shop, "scores", "is_backtest"))
    bought, probability = buyers.later_purchases > 0, buyers.purchase_probability
    row = evaluation(shop)
    assert row.customer_count == len(buyers)
    assert (row.auc, row.brier_skill, row.revenue_error) == pytest.approx(
        (
            roc_auc_score(bought, probability),
            1 - brier_score_loss(bought, probability) / bought.var(ddof=0),
            buyers.expected_revenue.sum() / buyers.later_revenue.sum() - 1,
        )
    )

    tenths = shop.frame("from seg_forecast_backtest").set_index(["ranking", "decile"])
    totals = [len(buyers), probability.sum(), bought.sum(), buyers.expected_revenue.sum()]
    totals += [buyers.later_revenue.sum(), 1]
    np.testing.assert_allclose(tenths.groupby("ranking").sum(), [totals] * 3)
    assert np.ptp(tenths.customer_count) <= 1
    spend = buyers.first_spend + buyers.repeat_spend
    for ranking, merit in [("forecast", buyers.expected_revenue), ("past_spend", spend)]:
        top = tenths.loc[ranking, 1]
        best = merit.nlargest(int(top.customer_count)).index
        assert top.actual_revenue == pytest.approx(buyers.later_revenue[best].sum(), rel=0.005)
    assert tenths.expected_revenue["segment"].idxmax() == 1


def test_later_orders_change_nothing_in_the_backtest(shop, rows, warehouse):
    earlier, later = rows[rows.day <= THEN], rows[rows.day > THEN]
    changed = [
        later[::2].assign(amount=later.amount * 7),
        later[1::4].assign(amount=-later.amount),
        earlier[::9].assign(day=THEN + 1),
        earlier[::3].assign(customer_id="new " + earlier.customer_id, day=TODAY),
    ]
    other = build(warehouse, pd.concat([earlier, *changed]))
    before, after = (internal(each, "scores", "is_backtest") for each in (shop, other))
    assert before.notna().all(axis=None)
    pd.testing.assert_frame_equal(after, before, check_exact=True)
    query = "select ranking, decile, expected_revenue from seg_forecast_backtest order by all"
    pd.testing.assert_frame_equal(other.frame(query), shop.frame(query))
    assert evaluation(other).parameters != evaluation(shop).parameters


def test_a_young_shop_gets_a_forecast_and_is_told_that_it_is_untested(rows, warehouse):
    row = evaluation(build(warehouse, rows[rows.day <= 80], today=80))
    assert row.is_fitted and pd.isna([row.backtest_date, row.auc, row.revenue_error]).all()
    assert "untested" in row.note and "takes 30 days of orders, and these span 21" in row.note
    assert warehouse.rows("from seg_forecast_backtest") == []


def test_totals_give_nulls_and_the_reason(warehouse):
    totals = [(number, f"2024-0{1 + number % 9}-01", 90, 3) for number in range(60)]
    path = write_csv(warehouse.folder / "totals.csv", "customer_id,order_date,amount,n", totals)
    warehouse.build(*FORECAST_ONLY, seg_orders={"path": path, "columns": {"order_count": "n"}})
    assert warehouse.rows("select count(*), count(expected_revenue) from seg_forecasts") == [
        (60, 0)
    ]
    row = evaluation(warehouse)
    assert not row.is_fitted and "the input holds totals" in row.note


def test_off_leaves_empty_tables_and_runs_no_fit(warehouse):
    warehouse.build(*FORECAST_ONLY, seg_forecast=False, seg_demo_customers=100)
    for table in ("seg_forecasts", "seg_forecast_backtest", "seg_forecast_evaluation"):
        assert warehouse.rows(f"from {table}") == []
    assert "forecast_fits" not in warehouse.output and "forecast_scores" not in warehouse.output


def test_online_retail_is_told_that_its_total_is_far_too_low(retail):
    row = evaluation(retail)
    assert row.customer_count == 3370 and row.auc == pytest.approx(0.737, rel=0.01)
    assert all(words in row.note for words in ("useful skill", "far too low", "Christmas"))
    query = "select ranking, revenue_share from seg_forecast_backtest where decile = 1"
    top = dict(retail.rows(query))
    assert top["forecast"] > 0.55 and top["segment"] == pytest.approx(0.37, abs=0.08)


def test_olist_is_told_that_there_is_little_skill(olist):
    note = evaluation(olist).note
    assert "little skill" in note and "better than one figure for everyone" in note


def test_customers_segments_and_clusters_carry_the_forecast(retail):
    query = "from seg_forecasts join seg_rfm_customers using (customer_id)"
    wanted = retail.frame(query).groupby("segment").expected_revenue.sum()
    assert len(wanted) == 11 and (wanted > 0).all()
    for table in ("seg_customers", "seg_rfm_segments"):
        ours = retail.frame(f"from {table}").groupby("segment").expected_revenue.sum()
        pd.testing.assert_series_equal(ours, wanted)
    totals = retail.frame("from seg_clusters").groupby("algorithm").expected_revenue.sum()
    assert list(totals) == pytest.approx([wanted.sum()] * 3)
