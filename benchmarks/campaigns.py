"""Campaigns: their cost, their intervals on real orders, and a month of the change feed."""

import sys
from datetime import date, timedelta
from typing import Any

from benchmarks.inputs import OLIST, RETAIL, RETAIL_COLUMNS, shop
from benchmarks.runs import build, query

_RETAIL: dict[str, Any] = {"seg_orders": {"path": RETAIL, "columns": RETAIL_COLUMNS}}
_RETAIL_END = date(2011, 12, 9)
_QUICK: dict[str, Any] = {"seg_clusterings": {}, "seg_history": {"count": 1}}


def cost() -> None:
    """The campaigns' own models, on the night of the draw and a month on."""
    settings = _QUICK | {"seg_orders": {"path": shop("regulars", 1_000_000)}}
    for count in (0, 10, 100, 500):
        campaigns = {
            f"list {number}": {"where": f"recency_days >= {number % 100}", "size": 10_000 + number}
            for number in range(count)
        }
        for night, day in (("draw", "2025-11-30"), ("result", "2025-12-30")):
            run = build(
                *("--threads", "1"),
                is_first=night == "draw",
                seg_campaigns=campaigns,
                seg_as_of_date=day,
                **settings,
            )
            seconds = sum(each for name, each in run.model_seconds.items() if "campaign" in name)
            ((rows,),) = query("select count(*) from seg_campaign_members")
            print(
                f"| {count} campaigns, {rows:,} members | {night} | {seconds:.3f}",
                f"| | {run.megabytes:,.0f} | |",
                flush=True,
            )


def coverage() -> None:
    """Campaigns that did nothing, over each shop's last 30 days."""
    shops: list[tuple[str, int, date, dict[str, Any]]] = [
        ("Online Retail", 500, _RETAIL_END, _RETAIL),
        ("Online Retail, no forecast", 500, _RETAIL_END, _RETAIL | {"seg_forecast": False}),
        ("Olist", 300, date(2018, 9, 3), {"seg_olist": {"path": OLIST}}),
    ]
    for name, count, end, settings in shops:
        campaigns: dict[str, Any] = {f"idle {number}": {} for number in range(count)}
        drawn_on = end - timedelta(30)
        build(seg_as_of_date=drawn_on, seg_campaigns=campaigns, **_QUICK, **settings)
        build(is_first=False, seg_as_of_date=end, **_QUICK, **settings)
        for metric, outcome in (("purchase_rate", "has_bought::int"), ("revenue", "revenue")):
            # A plain draw's variance is known exactly from the outcomes.
            ((plain,),) = query(f"""
                select var_samp(coalesce({outcome}, 0)) / (count(*) * 0.1 * 0.9)
                from seg_campaign_members
                left join (
                    select customer_id, bool_or(not is_refund) as has_bought, sum(amount) as revenue
                    from seg_order_facts where order_date > '{drawn_on}' group by all
                ) using (customer_id)
                where campaign = 'idle 0'
            """)
            ((covered, variance, detectable),) = query(f"""
                select avg((0 between effect_low and effect_high)::int), avg(effect ^ 2),
                    avg(detectable_effect)
                from seg_campaign_results where metric = '{metric}'
            """)
            print(
                f"| {name}, {count} campaigns | {metric} | covers 0: {covered:.1%}",
                f"| variance: {variance / plain:.2f} of a plain draw's",
                f"| detectable effect: {detectable / (2.8 * variance**0.5):.2f} of the true one |",
                flush=True,
            )


def feed() -> None:
    """Daily builds of Online Retail. Each day's changes must lead to that day's segments."""
    replayed: dict[str, str] = {}
    for age in range(30, -1, -1):
        day = _RETAIL_END - timedelta(age)
        build(is_first=not replayed, seg_as_of_date=day, seg_forecast=False, **_QUICK, **_RETAIL)
        segments = dict(query("select customer_id, segment from seg_customers"))
        changes = query(
            "select customer_id, from_segment, to_segment from seg_segment_changes"
            f" where changed_on = '{day}'"
        )
        replayed = replayed or segments.copy()
        for customer, before, after in changes:
            assert replayed.get(customer) == before != after
            replayed[customer] = after
        assert replayed == segments
        ((marked,),) = query(f"select count(*) from seg_customers where segment_since = '{day}'")
        print(f"| {day} | {len(changes)} changes | segment_since marks {marked} |", flush=True)


if __name__ == "__main__":
    {"cost": cost, "coverage": coverage, "feed": feed}[sys.argv[1]]()
