"""Properties of the scores. The SQL is what dbt compiled, run on metrics that the test makes up."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from reference import quantile_bins

INTERNAL = "warehouse.main_seg_internal"
tied = st.lists(
    st.integers(0, 9) | st.integers(0, 3) | st.integers(0, 900), min_size=1, max_size=80
)
untied = st.integers(1, 12).flatmap(
    lambda fifth: st.lists(
        st.integers(0, 9999), min_size=5 * fifth, max_size=5 * fifth, unique=True
    )
)


@pytest.fixture(scope="module")
def score(demo):
    def compiled(model):
        return next((demo.folder / "target" / "compiled").rglob(f"{model}.sql")).read_text()

    connection = duckdb.connect()
    connection.execute(f"attach ':memory:' as warehouse; create schema {INTERNAL}")
    connection.register("codes", demo.frame("from main_seg_internal.int_seg__segment_codes"))
    connection.execute(f"create table {INTERNAL}.int_seg__segment_codes as from codes")
    steps = {
        "int_seg__rfm_metrics": """
            select current_date as as_of_date, 0 as age, place as customer_id,
                null as first_order_date, null as last_order_date, value::int as recency_days,
                value as frequency, value::decimal(18, 4) as monetary
            from given""",
    }
    for step in ("ranked_values", "bin_bounds", "outlier_fences", "rfm_scores"):
        steps[f"int_seg__{step}"] = compiled(f"int_seg__{step}")
    final = compiled("seg_rfm_customers")

    def run(values):
        connection.register("given", pd.DataFrame({"place": range(len(values)), "value": values}))
        for model, query in steps.items():
            connection.execute(f"create or replace table {INTERNAL}.{model} as {query}")
        return connection.sql(final).order("customer_id").df()

    return run


@given(values=tied)
@example(values=[1] * 8 + [2, 5])
def test_scores_follow_the_rule_keep_ties_and_never_fall(score, values):
    scores = score(values)
    bins = quantile_bins(values)
    assert scores.frequency_score.tolist() == [bins[value] for value in values]
    assert scores.monetary_score.tolist() == [bins[value] for value in values]
    assert scores.recency_score.tolist() == [6 - bins[value] for value in values]
    assert (scores.groupby("monetary").monetary_score.nunique() == 1).all()
    assert scores.sort_values("monetary").monetary_score.is_monotonic_increasing

    low, high = np.percentile(values, [5, 95])
    excess = np.abs(np.array(values) - (low + high) / 2) - 2 * (high - low)
    assert scores.is_outlier.tolist() == ((excess > 1e-9) & (high > low)).tolist()


@given(values=tied, random=st.randoms())
def test_row_order_makes_no_difference(score, values, random):
    shuffled = random.sample(values, len(values))
    first, second = (
        dict(zip(each, score(each).rfm_score, strict=True)) for each in (values, shuffled)
    )
    assert first == second


@given(values=untied)
def test_untied_scores_are_pandas_quintiles(score, values):
    assert score(values).monetary_score.tolist() == (pd.qcut(values, 5, labels=False) + 1).tolist()


def test_a_skewed_count_still_spreads(score):
    assert score([5, 1, 1, 1, 1, 2, 1, 1, 1, 1]).frequency_score.tolist() == [
        3,
        *[1] * 4,
        2,
        *[1] * 4,
    ]
