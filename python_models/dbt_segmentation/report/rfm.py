"""The RFM segments: what to do about each, how they move, and whether they predict anything."""

import math
from collections.abc import Sequence
from itertools import groupby

from dbt_segmentation.report import charts, style, text
from dbt_segmentation.report.page import Chart, Figure, Key, Section, Table
from dbt_segmentation.report.scores import scores_section
from dbt_segmentation.report.warehouse import Row, Warehouse


def rfm_sections(warehouse: Warehouse) -> tuple[list[Section], list[Section]]:
    """The sections to act on, and the diagnostics that go further down."""
    segments = warehouse.rows("from seg_rfm_segments order by segment_order, segment")
    if not segments:
        return [], []
    names = [row.segment for row in segments]
    today = Section(
        "Segments",
        "Customers are scored on how recently they bought, how often and for how much (RFM). "
        "The three scores decide the segment.",
        [_shares(segments), _treemap(segments), _actions(segments)],
    )
    over_time = Section("Over time", "", [_backtest(warehouse), _moves(warehouse, names)])
    return [today, over_time], [scores_section(warehouse, segments)]


def _actions(segments: Sequence[Row]) -> Table:
    has_advice = any(row.meaning or row.suggested_action for row in segments)
    rows = [
        {
            "Segment": row.segment,
            **(
                {"Who they are": row.meaning or "", "What to do": row.suggested_action or ""}
                if has_advice
                else {}
            ),
            "Customers": text.number(row.customer_count),
            "Revenue": text.number(row.revenue),
            "Days away": text.number(row.median_recency_days),
            "Orders": text.number(row.median_frequency),
            "Spend": text.number(row.median_monetary),
            "Bought once": text.percent(row.one_time_share),
        }
        for row in segments
    ]
    title = "What to do about each segment" if has_advice else "Each segment's figures"
    caption = "Days away, orders and spend are those of the median customer."
    return Table(title, caption, rows, ["Who they are", "What to do"])


def _shares(segments: Sequence[Row]) -> Chart:
    figure = charts.share_bars(
        [row.segment for row in segments],
        [
            ("of customers", [row.customer_share for row in segments], {"color": style.SOFT}),
            ("of revenue", [row.revenue_share for row in segments], {"color": style.ACCENT}),
        ],
        [Key("Share of customers", style.SOFT), Key("Share of revenue", style.ACCENT)],
    )
    return Chart("Where the customers and the money are", "", {"": figure})


def _treemap(segments: Sequence[Row]) -> Chart:
    spends = [row.mean_monetary for row in segments]
    figure = charts.treemap(
        [row.segment for row in segments],
        [row.customer_count for row in segments],
        {"colors": spends, "colorscale": [[0, "#dbe6f1"], [1, style.ACCENT]]},
    )
    return Chart("Segments by size", "Darker segments spend more per customer.", {"": figure})


def _backtest(warehouse: Warehouse) -> Chart | None:
    rows = warehouse.rows("from seg_rfm_backtest order by return_rate desc, segment")
    if not rows:
        return None
    trace = {
        "mode": "markers",
        "x": [row.return_rate for row in rows],
        "marker": {"color": style.ACCENT, "size": 9},
        "error_x": {
            "array": [row.return_rate_high - row.return_rate for row in rows],
            "arrayminus": [row.return_rate - row.return_rate_low for row in rows],
            "color": style.SOFT,
            "thickness": 3,
            "width": 0,
        },
        **charts.hover(
            [
                f"{row.segment}: {row.returning_count:,} of {row.customer_count:,} bought again "
                f"({text.percent(row.return_rate)}). Later revenue per customer: "
                f"{text.number(row.later_revenue_per_customer)}. Lift: {text.fixed(row.lift)}"
                for row in rows
            ]
        ),
    }
    xaxis = charts.titled("Share who bought again", tickformat=".1~%", rangemode="tozero")
    return Chart(
        "Backtest: who bought again?",
        f"Segments as they stood on {text.day(rows[0].as_of_date)}, and who has bought since. "
        "Lines are 95% intervals: a long one means few customers.",
        {"": charts.in_rows([row.segment for row in rows], [trace], xaxis)},
        is_wide=True,
    )


def _moves(warehouse: Warehouse, names: Sequence[str]) -> Chart:
    moves = warehouse.rows(
        "from seg_rfm_transitions order by to_date desc, from_segment, to_segment"
    )
    views = {
        f"{text.day(start)} to {text.day(end)}": _move_grid(list(period), names)
        for (start, end), period in groupby(moves, lambda row: (row.from_date, row.to_date))
    }
    caption = "Customers by their segment at each end of the period. The diagonal stayed put."
    return Chart("Moves between segments", caption, views, is_wide=True)


def _move_grid(moves: Sequence[Row], names: Sequence[str]) -> Figure:
    counts = {(row.from_segment, row.to_segment): row.customer_count for row in moves}
    # A past segment may have no customers today.
    known = list(dict.fromkeys([*names, *(name for pair in counts for name in pair if name)]))
    sources, targets = (
        known + [None] * any(pair[end] is None for pair in counts) for end in (0, 1)
    )
    return charts.heat_map(
        [name or "(first purchase)" for name in sources],
        [name or "(left the lookback)" for name in targets],
        [[counts.get((source, target)) for target in targets] for source in sources],
        text.number,
        shade=math.sqrt,
        titles=("From", "To"),
    )
