"""MBG/NBD and Gamma-Gamma, against published fits and high-precision arithmetic."""

from dataclasses import astuple

import mpmath
import numpy as np
import pandas as pd
import pytest
from forecast_reference import cdnow_file

from dbt_segmentation.forecast.purchases import PurchaseModel
from dbt_segmentation.forecast.value import ValueModel


@pytest.fixture(scope="module")
def cdnow():
    return pd.read_csv(cdnow_file("cdnow_customers_summary_with_transactions.csv"), dtype=float)


def test_purchases_match_the_published_fit(cdnow):
    x, span, tenure = cdnow[["x", "t_x", "T"]].to_numpy().T
    r, alpha, a, b = astuple(PurchaseModel.fit(x, 7 * span, 7 * tenure, np.ones_like(x)))
    # As in R's BTYDplus, in weeks.
    assert (r, alpha / 7, a, b) == pytest.approx((0.525, 6.183, 0.891, 1.614), rel=1e-3)


@pytest.mark.parametrize("unit", [1, 1e-3, 1e9])
def test_value_matches_the_published_fit_in_any_currency(cdnow, unit):
    x, mean = cdnow.loc[cdnow.x > 0, ["x", "zbar"]].to_numpy().T
    p, q, gamma = astuple(ValueModel.fit(x, x * mean * unit, np.ones_like(x)))
    # Fader and Hardie print two decimals, which for q is coarser than 0.1%.
    assert (p, gamma / unit) == pytest.approx((6.25, 15.44), rel=1e-3)
    assert round(q, 2) == 3.74


def test_a_weight_counts_as_that_many_customers(cdnow):
    rows = cdnow[["x", "t_x", "T"]].to_numpy() * [1, 7, 7]
    weight = 1 + np.arange(len(rows)) % 2 * (rows[:, 0] == 0) * 4
    copies = rows.repeat(weight, axis=0)
    assert astuple(PurchaseModel.fit(*rows.T, weight.astype(float))) == pytest.approx(
        astuple(PurchaseModel.fit(*copies.T, np.ones(len(copies)))), rel=1e-4
    )


@mpmath.workdps(120)
def exact(model, customer, days):
    """The paper's formulas. At a = 1 they divide 0 by 0, so a is moved by 1e-40."""
    r, alpha, a, b, x, span, tenure = map(mpmath.mpf, (*model, *customer))
    a += mpmath.mpf(10) ** -40
    active = 1 / (1 + a / (b + x) * ((alpha + tenure) / (alpha + span)) ** (r + x))
    none = ((alpha + tenure) / (alpha + tenure + days)) ** (r + x)
    series = mpmath.hyp2f1(r + x, b + x + 1, a + b + x, days / (alpha + tenure + days))
    return float(active * (1 - none)), float(active * (a + b + x) / (a - 1) * (1 - none * series))


@pytest.mark.parametrize("days", [1, 90, 365])
@pytest.mark.parametrize(
    "model",
    [
        pytest.param((0.525, 43.3, 0.891, 1.614), id="CDNOW"),
        pytest.param((0.5, 20, 1, 2), id="a is 1"),
        pytest.param((0.3, 5, 0.2, 0.3), id="a + b is under 1"),
        pytest.param((0.7, 60, 1e-4, 300), id="nobody stops"),
        pytest.param((0.2, 100, 1e3, 0.5), id="everybody stops"),
        pytest.param((1e3, 1e3, 0.01, 10), id="everybody buys daily"),
        pytest.param((1e-4, 1, 0.5, 0.5), id="the longest series"),
    ],
)
def test_predictions_match_high_precision_arithmetic(model, days):
    customers = [(0, 0, 0), (0, 0, 700), (1, 1, 1), (5, 200, 300)]
    customers += [(2000, 2000, 2000), (2000, 2500, 2510), (2000, 2000, 3650)]
    timing = np.array(customers, dtype=float).T
    purchases = PurchaseModel(*model)
    ours = np.stack([purchases.probability(*timing, days), purchases.expected(*timing, days)], 1)
    wanted = [exact(model, customer, days) for customer in customers]
    np.testing.assert_allclose(ours, wanted, rtol=1e-8, atol=1e-300)


@pytest.mark.parametrize(("count", "spend"), [(0, 0), (1, 35), (7, 0), (40, 9000)])
def test_value_is_the_posterior_mean(count, spend):
    p, q, gamma = 6.25, 3.74, 15.44
    peak = (p * count + q) / (gamma + spend)

    def integral(power):
        def density(rate):
            return (rate / peak) ** (p * count + q - 1) * mpmath.exp(
                (peak - rate) * (gamma + spend)
            )

        return mpmath.quad(
            lambda rate: rate**power * density(rate), [0, peak, 2 * peak, mpmath.inf]
        )

    (ours,) = ValueModel(p, q, gamma).expected(np.array([count]), np.array([spend]))
    assert ours == pytest.approx(float(p * integral(-1) / integral(0)), rel=1e-8)
