"""The forecast's inputs and measures in pandas, from their definitions, to hold the SQL against."""

from importlib.metadata import distribution

import numpy as np
import pandas as pd
import pyarrow as pa

from dbt_segmentation.forecast.buyers import Buyers
from dbt_segmentation.forecast.forecaster import Forecaster


def cdnow_file(name):
    return distribution("lifetimes").locate_file(f"lifetimes/datasets/{name}")


def customer_days(customer, day, amount):
    rows = pd.DataFrame({"customer_id": customer, "day": day, "amount": amount})
    days = rows.assign(has_order=rows.amount >= 0).groupby(["customer_id", "day"])
    return days.agg({"amount": "sum", "has_order": "any"}).round(4).reset_index()


def summary(days, today, horizon):
    """A row for each buyer on the day numbered `today`."""
    known = days[days.day <= today]
    later = days[days.day.between(today + 1, today + horizon)]
    first = known[known.has_order].groupby("customer_id").first()
    purchases = known[known.amount > 0]
    repeats = purchases[purchases.day > purchases.customer_id.map(first.day)]

    def each(rows, column, measure):
        return rows.groupby("customer_id")[column].agg(measure).reindex(first.index)

    columns = {
        "repeat_count": each(repeats, "day", "size"),
        "recent_count": each(purchases[purchases.day > today - 90], "day", "size"),
        "span_days": each(repeats, "day", "max") - first.day,
        "tenure_days": today - first.day,
        "first_spend": first.amount,
        "repeat_spend": (each(known, "amount", "sum") - first.amount).round(4),
        "later_purchases": each(later[later.amount > 0], "day", "size"),
        "later_revenue": each(later, "amount", "sum"),
    }
    return pd.DataFrame(columns).fillna(0).astype(float)


def snapshots(days, today, horizon):
    dates = [today, *range(today - horizon, today - horizon - 180, -30)]
    known = days[days.day <= today]
    tables = [summary(known, date, horizon).assign(snapshot=n) for n, date in enumerate(dates)]
    return pa.Table.from_pandas(pd.concat(tables).assign(weight=1.0).reset_index())


def forecast(days, today, horizon=90, season=1.0):
    """Each buyer's summary, with their forecast."""
    forecaster = Forecaster.fit(snapshots(days, today, horizon), horizon, season)
    buyers = summary(days, today, horizon)
    return buyers.assign(**forecaster.predict(Buyers.from_table(pa.table(buyers)))._asdict())


def made_up_shop(count, length, seed=0, gap=40.0, life=200.0):
    """Customers who arrive evenly, buy every `gap` days or so, and leave after about `life`."""
    random = np.random.default_rng(seed)
    start = random.integers(0, length, count)
    stay = np.minimum(random.exponential(life, count), length - 1 - start)
    repeats = random.poisson(stay * random.gamma(2, 0.5 / gap, count))
    again = np.repeat(np.arange(count), repeats)
    customer = np.concatenate([np.arange(count), again])
    day = np.concatenate([start, start[again] + random.uniform(0, stay[again]).astype(int)])
    amount = random.lognormal(3.5, 0.6, count)[customer] * random.lognormal(0, 0.4, len(day))
    return customer_days(customer, day, amount.round(2))
