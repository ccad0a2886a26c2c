"""The whole forecast on odd made-up shops, and its accuracy on real ones."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from forecast_reference import cdnow_file, customer_days, forecast, made_up_shop, snapshots, summary
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import brier_score_loss, mean_poisson_deviance, roc_auc_score

from dbt_segmentation.forecast.buyers import Buyers
from dbt_segmentation.forecast.forecaster import Forecast, Forecaster, TooLittleDataError


def assert_is_sound(buyers, horizon):
    values = buyers[list(Forecast._fields)].to_numpy()
    assert np.isfinite(values).all() and (values >= 0).all()
    assert (buyers.purchase_probability <= np.minimum(1, buyers.expected_purchases)).all()
    assert (buyers.expected_purchases <= horizon).all()
    assert (buyers.expected_revenue <= buyers.expected_year_revenue).all()


@settings(max_examples=30)
@given(
    count=st.sampled_from([300, 60, 1]),
    length=st.sampled_from([400, 45, 900, 7]),
    gap=st.sampled_from([30, 0.2, 300, 1e9]),
    life=st.sampled_from([200, 1e9, 3]),
    refunded=st.sampled_from([0, 0.3]),
    giant=st.sampled_from([1, 1e9]),
    horizon=st.sampled_from([90, 7, 365]),
    season=st.sampled_from([1, 0.1, 4]),
    seed=st.integers(0, 1000),
)
def test_any_shop_gets_sound_values_or_a_reason(
    count, length, gap, life, refunded, giant, horizon, season, seed
):
    shop = made_up_shop(count, length, seed, gap, life)
    sign = np.where(np.random.default_rng(seed).random(len(shop)) < refunded, -3, 1)
    amount = shop.amount * sign * np.where(shop.customer_id == 0, giant, 1)
    shop = customer_days(shop.customer_id, shop.day, amount)
    buyers = summary(shop, length - 1, horizon)
    repeat_buyers = ((buyers.repeat_count > 0) & (buyers.repeat_spend > 0)).sum()
    if repeat_buyers >= 20 and buyers.tenure_days.max() >= 29:
        assert_is_sound(forecast(shop, length - 1, horizon, season), horizon)
    else:
        with pytest.raises(TooLittleDataError):
            forecast(shop, length - 1, horizon, season)


@pytest.mark.parametrize(
    ("shop", "reason"),
    [
        pytest.param((500, 400, 0, 1e9), "takes 20 customers .* have 0", id="one-time buyers"),
        pytest.param((500, 7, 0, 1), "takes 30 days of orders, and these span 7", id="a week"),
        pytest.param((1, 900, 0, 5), "takes 20 customers .* have 1", id="one customer"),
    ],
)
def test_too_little_data_is_named(shop, reason):
    with pytest.raises(TooLittleDataError, match=reason):
        forecast(made_up_shop(*shop), shop[1] - 1)


def test_daily_buyers_of_one_thing_will_buy_daily():
    customer, day = np.divmod(np.arange(30 * 400), 400)
    buyers = forecast(customer_days(customer, day, 5.0), 399)
    assert_is_sound(buyers, 90)
    np.testing.assert_allclose(buyers[list(Forecast._fields)], [[1, 90, 450, 1825]] * 30, rtol=0.01)


def test_customers_who_never_lapse_keep_their_pace():
    buyers = forecast(made_up_shop(2000, 600, life=1e9), 509)
    assert_is_sound(buyers, 90)
    assert buyers.expected_purchases.sum() == pytest.approx(buyers.later_purchases.sum(), rel=0.05)
    assert buyers.expected_revenue.sum() == pytest.approx(buyers.later_revenue.sum(), rel=0.08)


@pytest.mark.parametrize("factor", [1e6, -1], ids=["a giant", "negative net spend"])
def test_one_odd_customer_hardly_moves_the_others(factor):
    shop = made_up_shop(2000, 400)
    usual = forecast(shop, 399)
    odd = usual.expected_purchases.idxmax()
    is_changed = (shop.customer_id == odd) & shop.customer_id.duplicated()
    amount = shop.amount * np.where(is_changed, factor, 1)
    buyers = forecast(customer_days(shop.customer_id, shop.day, amount), 399)
    assert_is_sound(buyers, 90)
    assert (buyers.expected_revenue[odd] > usual.expected_revenue[odd]) == (factor > 1)
    others = buyers.expected_revenue.drop(odd).sum()
    assert others == pytest.approx(usual.expected_revenue.drop(odd).sum(), rel=0.05)


def test_a_forecast_survives_its_json_and_depends_on_no_other_row():
    shop = made_up_shop(500, 400)
    forecaster = Forecaster.fit(snapshots(shop, 399, 90), 90, 1.2)
    table = pa.table(summary(shop, 399, 90))
    together = forecaster.predict(Buyers.from_table(table))
    copy = Forecaster.from_json(forecaster.to_json())
    batches = [copy.predict(Buyers.from_table(table.slice(n, 37))) for n in range(0, 500, 37)]
    np.testing.assert_array_equal(np.hstack(batches), together)


def day_numbers(dates, last):
    return (pd.to_datetime(dates).dt.normalize() - pd.Timestamp(last)).dt.days


def measures(buyers):
    bought = buyers.later_purchases > 0
    top = buyers.nlargest(len(buyers) // 10, "expected_revenue")
    return (
        roc_auc_score(bought, buyers.purchase_probability),
        top.later_revenue.sum() / buyers.later_revenue.sum(),
        brier_score_loss(bought, buyers.purchase_probability),
        mean_poisson_deviance(buyers.later_purchases, buyers.expected_purchases),
    )


def assert_within_a_hundredth(buyers, auc, top_tenth, brier, deviance):
    ratios = np.divide(measures(buyers), (auc, top_tenth, brier, deviance))
    assert (ratios[:2] >= 0.99).all() and (ratios[2:] <= 1.01).all(), ratios


# The figures below are those of a separate prototype, with the last 90 days held out.
def test_accuracy_on_online_retail(data):
    lines = pd.read_parquet(data / "online_retail" / "online_retail.parquet")
    day = day_numbers(lines.InvoiceDate, "2011-12-09")
    shop = customer_days(lines.CustomerID, day, lines.Quantity * lines.UnitPrice)
    assert_within_a_hundredth(forecast(shop, -90), 0.737, 0.56, 0.2123, 1.441)


def test_accuracy_on_olist(data):
    orders, customers, payments = (
        pd.read_csv(data / "olist" / f"olist_{name}_dataset.csv", engine="pyarrow")
        for name in ("orders", "customers", "order_payments")
    )
    orders = orders[~orders.order_status.isin(["canceled", "unavailable"])]
    rows = orders.merge(customers).merge(payments)
    day = day_numbers(rows.order_purchase_timestamp, "2018-08-22")
    shop = customer_days(pd.factorize(rows.customer_unique_id)[0], day, rows.payment_value)
    assert_within_a_hundredth(forecast(shop, -90), 0.609, 0.26, 0.0059, 0.0616)


def test_a_young_snapshot_does_not_inflate_the_best_customers():
    """Half a year ahead from 230 days of CDNOW, so no snapshot has a customer over 50 days old."""
    rows = pd.read_csv(cdnow_file("CDNOW_master.txt"), sep=r"\s+", dtype={"date": str})
    shop = customer_days(rows.customer_id, day_numbers(rows.date, "1997-01-01"), rows.dollar_value)
    buyers = forecast(shop, 230, 180)
    error = np.sqrt(((buyers.expected_revenue - buyers.later_revenue) ** 2).mean())
    # That of pymc-marketing's BG/NBD and Gamma-Gamma is 69.4.
    assert error < 1.03 * 69.4
