"""What today's customers are expected to spend, and how the forecast did when it was tested."""

from collections.abc import Sequence

from dbt_segmentation.report import pictures, text
from dbt_segmentation.report.page import Block, Chart, Finding, Notice, Section
from dbt_segmentation.report.warehouse import Row, Warehouse

_RANKINGS = {"forecast": "By the forecast", "past_spend": "By past spend", "segment": "By segment"}
# Past these limits the opening says, as the forecast's own note does, not to lean on it.
_WEAK_AUC = 0.65
_LARGE_ERROR = 0.25


def forecast_section(warehouse: Warehouse) -> Section:
    evaluations = warehouse.rows("from seg_forecast_evaluation")
    if not evaluations or not warehouse.segments:
        return Section("Forecast", "", [])
    (evaluation,) = evaluations
    period = f"next {text.count(evaluation.forecast_days, 'day')}"
    if not evaluation.is_fitted:
        finding = Finding(f"The {period}", "No forecast yet.", [evaluation.note])
        return Section("Forecast", "", [Notice("No forecast yet.", evaluation.note)], finding)

    # The forecast also covers those whom a lookback leaves without a segment.
    segments = warehouse.rows(
        """
        select
            coalesce(segment, '(before the lookback)') as name,
            count(*) as customer_count,
            sum(purchase_probability) as buyers,
            sum(forecasts.expected_revenue) as revenue
        from seg_forecasts as forecasts
        left join seg_rfm_customers using (customer_id)
        group by segment
        order by revenue desc, name
        """
    )
    tenths = warehouse.rows("from seg_forecast_backtest order by decile")
    blocks: list[Block] = [
        *_by_segment(segments),
        Notice("How far to trust it.", evaluation.note),
        *(_track_record(tenths, evaluation) if tenths else ()),
    ]
    introduction = f"What past customers are expected to do in the {period}."
    return Section("Forecast", introduction, blocks, _finding(segments, evaluation, period))


def _finding(segments: Sequence[Row], evaluation: Row, period: str) -> Finding:
    total, top = sum(row.revenue for row in segments), segments[0]
    customers = sum(row.customer_count for row in segments)
    error = evaluation.revenue_error
    if error is None:
        record = "The forecast could not be tested, so take it as a rough guide."
    else:
        record = (
            f"Tested on the last {text.count(evaluation.forecast_days, 'day')}, the total was "
            f"{abs(error):.0%} too {'low' if error < 0 else 'high'}"
            + (", so do not budget on it." if abs(error) > _LARGE_ERROR else ".")
        )
    if evaluation.auc is not None and evaluation.auc < _WEAK_AUC:
        record += " It could hardly tell who would buy."
    return Finding(
        f"The {period}",
        f"Past customers are expected to spend about {text.roughly(total)}.",
        [
            f"The largest part, {text.percent(top.revenue / (total or 1))}, is from {top.name}, "
            f"who are {text.percent(top.customer_count / customers)} of customers.",
            record,
        ],
    )


def _by_segment(segments: Sequence[Row]) -> list[Chart]:
    names = [row.name for row in segments]
    revenue = pictures.bars(
        names,
        {"": [row.revenue for row in segments]},
        text.number,
        [f"{text.number(row.revenue / row.customer_count)} per customer" for row in segments],
    )
    chances = pictures.bars(
        names,
        {"": [row.buyers / row.customer_count for row in segments]},
        details=[f"about {row.buyers:,.0f} of {row.customer_count:,}" for row in segments],
    )
    return [
        Chart("Expected revenue", "New customers are not included.", {"": revenue}),
        Chart("Chance of buying", "The mean of each segment's customers.", {"": chances}),
    ]


def _track_record(tenths: Sequence[Row], evaluation: Row) -> list[Chart]:
    own = [row for row in tenths if row.ranking == "forecast"]
    names = ["Top tenth" if row.decile == 1 else f"Tenth {row.decile}" for row in own]
    views = {
        measure.capitalize(): pictures.bars(
            names,
            {
                side.capitalize(): [getattr(row, f"{side}_{measure}") for row in own]
                for side in ("expected", "actual")
            },
            text.number if measure == "revenue" else text.count,
        )
        for measure in ("revenue", "buyers")
    }
    held = {
        title: [row.revenue_share for row in tenths if row.ranking == ranking]
        for ranking, title in _RANKINGS.items()
    }
    sizes = {"Top tenth": 1, "Top fifth": 2, "Top half": 5}
    rankings = pictures.heat_map(
        "Customers picked",
        list(held),
        list(sizes),
        [
            [None if None in shares else sum(shares[:size]) for size in sizes.values()]
            for shares in held.values()
        ],
        text.percent,
    )
    return [
        Chart(
            "Track record",
            f"The forecast as it would have been on {text.day(evaluation.backtest_date)}, and "
            "what happened next. Customers are ranked by it, in tenths.",
            views,
        ),
        Chart(
            "Does it pick better than the alternatives?",
            "The share of the later revenue that came from those picked in the same test.",
            {"": rankings},
        ),
    ]
