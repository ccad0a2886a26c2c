"""The draw and the interval over several hundred campaigns, and the example's whole story."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from builds import Warehouse
from example_projects import copy_example

DRAWN_ON, END_DATE = "2023-10-01", "2023-10-31"
CAMPAIGNS = {
    **{f"idle {number}": {} for number in range(300)},
    # Neither the share nor the size fits a whole number of blocks.
    **{f"odd {number}": {"size": 27, "control_share": 0.13} for number in range(190)},
    "helpful": {"control_share": 0.5, "where": "frequency = 1"},
    "brief": {"size": 40, "days": 1},
}
GIFT = 40


def uneven_orders(count=1000, seed=0):
    """A made-up shop whose customers differ widely in how often they buy and how much."""
    random = np.random.default_rng(seed)
    buyers = np.repeat(np.arange(count), 1 + random.poisson(random.gamma(0.5, 12, count)))
    return pd.DataFrame(
        {
            "customer_id": [f"c{number}" for number in buyers],
            "order_date": pd.Timestamp("2023-01-01")
            + pd.to_timedelta(random.integers(0, 320, len(buyers)), "D"),
            "amount": (
                random.lognormal(3, 0.7, count)[buyers] * random.lognormal(0, 0.4, len(buyers))
            ).round(2),
        }
    )


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """Drawn on one night, and measured a month on, after gifts to one campaign's treatment arm."""
    shop = Warehouse(tmp_path_factory.mktemp("results"))
    with duckdb.connect(shop.database) as connection:
        connection.from_df(uneven_orders()).create("orders")
    settings = {"seg_orders": {"table": "orders"}, "seg_clusterings": {}, "seg_forecast": False}
    shop.build(seg_as_of_date=DRAWN_ON, seg_campaigns=CAMPAIGNS, **settings)
    shop.rows(
        f"insert into orders select customer_id, '{END_DATE}', {GIFT}"
        " from seg_campaign_recipients where campaign = 'helpful'"
    )
    return shop.build(seg_as_of_date="2023-11-10", command="run", **settings)


def results(shop, pattern, metric):
    return shop.frame(
        f"from seg_campaign_results where campaign like '{pattern}' and metric = '{metric}'"
    )


def members(shop, campaign):
    """With their revenue in the window, and their spend over 30 days plus tenure at the draw."""
    orders = shop.frame("from orders")
    before = orders[orders.order_date <= DRAWN_ON].groupby("customer_id")
    during = orders[(orders.order_date > DRAWN_ON) & (orders.order_date <= END_DATE)]
    tenure = (pd.Timestamp(DRAWN_ON) - before.order_date.min()).dt.days
    found = shop.frame(f"from seg_campaign_members where campaign = '{campaign}'")
    return found.assign(
        pace=found.customer_id.map(before.amount.sum() / (30 + tenure)),
        revenue=found.customer_id.map(during.groupby("customer_id").amount.sum()).fillna(0),
        purchase_rate=found.customer_id.isin(during.customer_id).astype(float),
    ).sort_values(["pace", "customer_id"], ascending=[False, True], ignore_index=True)


@pytest.mark.parametrize("metric", ["purchase_rate", "revenue"])
def test_campaigns_that_did_nothing(shop, metric):
    idle = results(shop, "idle %", metric)
    assert len(idle) == 300
    assert 0.92 <= ((idle.effect_low <= 0) & (idle.effect_high >= 0)).mean() <= 0.98
    assert idle.verdict.str.startswith("No clear effect").mean() >= 0.92

    outcomes = members(shop, "idle 0")[metric]
    plain_variance = outcomes.var() / (len(outcomes) * 0.1 * 0.9)
    assert idle.effect.var() < (0.7 if metric == "revenue" else 1) * plain_variance
    assert 0.6 < idle.detectable_effect.mean() / (2.8 * idle.effect.std()) < 1.6


@pytest.mark.parametrize("metric", ["purchase_rate", "revenue"])
@pytest.mark.parametrize("campaign", ["idle 0", "odd 0"])
def test_the_result_is_that_of_least_squares(shop, campaign, metric):
    people = members(shop, campaign)
    blocks = np.minimum(people.index // 10, len(people) // 10 - 1)
    is_treated = people.arm == "treatment"
    design = np.column_stack([is_treated, people.pace, pd.get_dummies(blocks)]).astype(float)
    (effect, *_), (squares,), rank, _ = np.linalg.lstsq(design, people[metric])
    freedom = len(people) - rank
    error = np.sqrt(squares / freedom * np.linalg.inv(design.T @ design)[0, 0])

    result = results(shop, campaign, metric).iloc[0]
    assert result.effect == pytest.approx(effect, rel=1e-4)
    assert result.effect_high - result.effect == pytest.approx(
        stats.t.ppf(0.975, freedom) * error, rel=1e-4
    )
    assert result.total_effect == pytest.approx(effect * is_treated.sum(), rel=1e-4)
    assert [result.control_mean, result.treatment_mean] == pytest.approx(
        list(people[metric].groupby(is_treated).mean())
    )


def test_a_known_effect_is_recovered(shop):
    result = results(shop, "helpful", "revenue").iloc[0]
    assert 0.8 * GIFT < result.effect_low < GIFT < result.effect_high < 1.2 * GIFT
    assert result.is_complete and result.verdict.startswith("The campaign raised revenue")


def test_too_few_buyers_get_no_interval(shop):
    result = results(shop, "brief", "revenue").iloc[0]
    assert pd.isna(result.effect_low) and pd.isna(result.effect_high)
    assert result.verdict.startswith("Too few buyers")


def test_everyone_has_the_same_chance_of_being_a_control(shop):
    people = members(shop, "idle 0")
    blocks = (people.arm == "control").groupby(people.index // 10).sum()
    assert set(blocks[:-2]) == {1}

    for pattern, draws, share in [("idle %", 300, 0.1), ("odd %", 190, 0.13)]:
        counts = shop.frame(
            "select countif(arm = 'control') as times from seg_campaign_members"
            f" where campaign like '{pattern}' group by customer_id"
        ).times.astype(float)
        assert counts.mean() / draws == pytest.approx(share, abs=0.005)
        spread = ((counts - draws * share) ** 2).sum() / (draws * share * (1 - share))
        assert stats.chi2.sf(spread, len(counts)) > 0.001


def test_the_example_finds_the_effect_that_it_makes_up(tmp_path):
    example = copy_example("winback", tmp_path).build()
    sent = pd.read_csv(tmp_path / "exports" / "campaigns" / "winback_june.csv")
    assert len(sent) == 1600
    expected = example.value(
        "select list(customer_id order by expected_revenue desc, monetary desc)[:10]"
        " from seg_customers where can_contact and recency_days > 60 and frequency >= 2"
    )
    assert sent.customer_id[0] in expected

    example.build(today="2024-06-30")
    result = results(example, "winback_june", "revenue").iloc[0]
    assert 0 < result.effect_low < 50 / 8 < result.effect_high
