"""How customers move between segments, and whether a segment says who will come back."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from dbt_segmentation.report import pictures, text
from dbt_segmentation.report.page import Cell, Chart, Finding, Grid, Section
from dbt_segmentation.report.warehouse import Row, Warehouse

_SLIPPING = "Who is slipping"


def history_section(warehouse: Warehouse) -> Section:
    backtest = warehouse.rows("from seg_rfm_backtest order by return_rate desc, segment")
    moves = warehouse.rows(
        "from seg_rfm_transitions order by to_date desc, from_segment, to_segment"
    )
    periods = [list(rows) for _, rows in groupby(moves, lambda row: row.to_date)]
    # The latest period may be a few days long, and show next to no moves.
    lengths = [period[0].to_date - period[0].from_date for period in periods]
    latest = int(len(lengths) > 1 and lengths[0] < lengths[1] / 2)
    grids = Chart(
        "Moves between segments",
        "Customers by their segment at each end of the period. The diagonal stayed put.",
        {_dates(period): _move_grid(warehouse, period) for period in periods},
        is_wide=True,
        opening_view=latest,
    )
    finding = _slipping(periods[latest], backtest) if periods and backtest else None
    return Section("Over time", "", [_backtest(backtest), grids], finding)


def _dates(period: Sequence[Row]) -> str:
    return f"{text.day(period[0].from_date)} to {text.day(period[0].to_date)}"


def _slipping(period: Sequence[Row], backtest: Sequence[Row]) -> Finding:
    """A slip is a move to a segment whose interval in the backtest lies wholly lower.

    That holds for any segment map, whatever its names.
    """
    tested = {row.segment: row for row in backtest}
    slips = [
        move
        for move in period
        if {move.from_segment, move.to_segment} <= tested.keys()
        and tested[move.to_segment].return_rate_high < tested[move.from_segment].return_rate_low
    ]
    gone = sum(move.customer_count for move in period if move.to_segment is None)
    left = [f"{text.count(gone, 'customer')} dropped out of the lookback."] if gone else []
    if not slips:
        detail = (
            f"From {_dates(period)}, nobody moved to a segment that clearly came back less often "
            "in the backtest."
        )
        return Finding(_SLIPPING, "No slip that the backtest can confirm.", [detail, *left])
    worst = max(slips, key=lambda move: move.monetary)
    before, after = (tested[name].return_rate for name in (worst.from_segment, worst.to_segment))
    return Finding(
        _SLIPPING,
        f"{text.count(sum(move.customer_count for move in slips), 'customer')} moved to a "
        "segment that comes back less often.",
        [
            f"That counts only clear drops, from {_dates(period)}. They have spent "
            f"{text.number(sum(move.monetary for move in slips))}.",
            f"By spend, the largest move was from {worst.from_segment} to {worst.to_segment} "
            f"({text.count(worst.customer_count, 'customer')}). In the backtest, "
            f"{text.percent(before)} of {worst.from_segment} bought again, and "
            f"{text.percent(after)} of {worst.to_segment}.",
            *left,
        ],
    )


def _backtest(rows: Sequence[Row]) -> Chart | None:
    if not rows:
        return None
    rates = [
        (
            row.segment,
            row.return_rate_low,
            row.return_rate,
            row.return_rate_high,
            f"{row.returning_count:,} of {row.customer_count:,}; "
            f"{text.number(row.later_revenue_per_customer)} per customer",
        )
        for row in rows
    ]
    return Chart(
        "Backtest: who bought again?",
        f"Segments as they stood on {text.day(rows[0].as_of_date)}, and who has bought since, "
        "for how much. Lines are 95% intervals: a long one means few customers.",
        {"": pictures.intervals(rates, text.percent)},
        is_wide=True,
    )


def _move_grid(warehouse: Warehouse, moves: Sequence[Row]) -> Grid:
    counts = Counter({(row.from_segment, row.to_segment): row.customer_count for row in moves})
    # A past segment may have no customers today.
    today = [row.segment for row in warehouse.segments]
    known = list(dict.fromkeys([*today, *(name for pair in counts for name in pair if name)]))
    sources, targets = (
        known + [None] * any(pair[end] is None for pair in counts) for end in (0, 1)
    )
    # Under a lookback, someone who was in no segment may have bought long before.
    arrival = "(new or back)" if warehouse.settings["seg_lookback_days"] else "(first purchase)"
    table = [[counts[source, target] for target in targets] for source in sources]
    grid = pictures.heat_map(
        "From ↓ to →",
        [name or arrival for name in sources],
        [*(name or "(left the lookback)" for name in targets), "Total"],
        [[count or None for count in row] for row in table],
        text.count,
        shade=math.sqrt,
    )
    rows = [
        (name, [*cells, Cell(text.count(sum(row)))])
        for (name, cells), row in zip(grid.rows, table, strict=True)
    ]
    totals = [*map(sum, zip(*table, strict=True)), counts.total()]
    return replace(grid, rows=[*rows, ("Total", [Cell(text.count(total)) for total in totals])])
