"""Each sentence of the opening, against the tables."""

import pytest
from pages import report_of, words


@pytest.fixture
def opening(demo, tmp_path):
    return lambda script="": words(report_of(demo, tmp_path, script), "<h2>In brief", "</section>")


def test_the_money_is_the_forecasts(demo, opening):
    customers = demo.frame("select segment, expected_revenue from seg_customers")
    money = customers.groupby("segment")["expected_revenue"].sum()
    text = opening("update seg_forecast_evaluation set revenue_error = 0.08, auc = 0.8")
    assert f"spend about {float(f'{money.sum():.2g}'):,.0f}." in text
    assert f"{money.max() / money.sum():.0%}, is from {money.idxmax()}" in text
    assert "the total was 8% too high." in text
    assert "hardly" not in text


@pytest.mark.parametrize(
    ("change", "sentence"),
    [
        ("revenue_error = -0.4", "40% too low, so do not budget on it."),
        ("revenue_error = null, auc = null", "could not be tested"),
        ("is_fitted = false, note = 'Too young.'", "No forecast yet. Too young."),
    ],
)
def test_the_forecast_owns_up_to_its_record(opening, change, sentence):
    assert sentence in opening(f"update seg_forecast_evaluation set {change}")


def test_a_slip_is_a_move_that_the_backtest_shows_to_matter(opening):
    text = opening(
        """
        delete from seg_rfm_backtest;
        insert into seg_rfm_backtest by name
        select *, date '2025-10-02' as as_of_date, 100 as customer_count, 1 as returning_count,
            return_rate - 0.1 as return_rate_low, return_rate + 0.1 as return_rate_high,
            0 as later_revenue, 0 as later_revenue_per_customer
        from (values ('A', 0.8), ('B', 0.7), ('C', 0.2)) as rates(segment, return_rate);
        delete from seg_rfm_transitions;
        insert into seg_rfm_transitions by name
        select *, date '2025-11-30' as from_date, date '2025-12-31' as to_date
        from (
            values ('A', 'B', 50, 9000), ('A', 'C', 3, 700), ('B', 'C', 4, 100),
                ('C', 'A', 20, 900), ('C', null, 2, 0)
        ) as moves(from_segment, to_segment, customer_count, monetary)
        """
    )
    assert "7 customers moved to a segment that comes back less often" in text
    assert "They have spent 800." in text
    assert "2 customers dropped out of the lookback." in text
    assert "from A to C (3 customers). In the backtest, 80% of A" in text


def test_without_a_backtest_nobody_is_said_to_slip(opening):
    assert "slip" not in opening("delete from seg_rfm_backtest")


@pytest.mark.parametrize(
    ("controls", "is_complete", "low", "sentence"),
    [
        (50, True, 1, "“june” brought in about 1,800 (probably 450 to 3,200)."),
        (50, True, -1, "“june” had no clear effect."),
        (50, True, "null", "“june” had too few buyers to judge."),
        (50, False, 1, "“june” runs until 30 June 2025."),
        (0, True, "null", "“june” has no control group"),
    ],
)
def test_a_campaign_claims_only_what_its_interval_shows(
    opening, controls, is_complete, low, sentence
):
    text = opening(
        f"""
        insert into seg_campaign_results by name
        select 'june' as campaign, metric, 450 as treatment_count, {controls} as control_count,
            date '2025-06-01' as start_date, date '2025-06-30' as end_date,
            {is_complete} as is_complete, 4 * unit as effect, {low} * unit as effect_low,
            7 * unit as effect_high, 1800 * unit as total_effect, 5 * unit as detectable_effect,
            'A verdict.' as verdict
        from (values ('revenue', 1), ('purchase_rate', 0.01)) as metrics(metric, unit)
        """
    )
    assert sentence in text
    assert ("+4 per person" in text) == (is_complete and low != "null")
    assert ("could detect +5.0 percentage points" in text) == (not is_complete)


def test_the_luckiest_of_several_campaigns_does_not_lead(opening):
    text = opening(
        """
        insert into seg_campaign_results by name
        select campaign, metric, 450 as treatment_count, 50 as control_count,
            date '2025-06-01' as start_date, date '2025-06-30' as end_date, true as is_complete,
            4 as effect, low as effect_low, 7 as effect_high, 1800 as total_effect, '' as verdict
        from (values ('a', -1), ('b', -1), ('c', -1), ('lucky', 1)) as campaigns(campaign, low),
            (values ('revenue'), ('purchase_rate')) as metrics(metric)
        """
    )
    assert "“a” had no clear effect." in text
    assert "brought in" not in text
