"""The RFM segments today, and what to do about each."""

from collections.abc import Sequence

from dbt_segmentation.report import figures, pictures, privacy, style, text
from dbt_segmentation.report.page import Block, Chart, Remark, Section, Table
from dbt_segmentation.report.warehouse import Row, Warehouse


def segments_section(warehouse: Warehouse) -> Section:
    segments = warehouse.segments
    introduction = (
        "Customers are scored on how recently they bought, how often and for how much (RFM). "
        "The three scores decide the segment."
    )
    blocks: list[Block] = (
        [_shares(segments), _treemap(segments), _actions(warehouse)] if segments else []
    )
    return Section("Segments", introduction, blocks)


def _actions(warehouse: Warehouse) -> Table:
    has_advice = any(row.suggested_action for row in warehouse.segments)
    rows: list[dict[str, str | Remark]] = [
        {
            "Segment": row.segment,
            "Who they are": Remark(row.meaning or "", privacy.round_numbers(row.description)),
            **({"What to do": row.suggested_action or ""} if has_advice else {}),
            "Customers": text.count(row.customer_count),
            "Revenue": text.number(row.revenue),
            "Bought once": text.percent(row.one_time_share),
            "Days away": text.number(row.median_recency_days),
            warehouse.frequency_title: text.number(row.median_frequency),
            "Spend": text.number(row.median_monetary),
        }
        for row in warehouse.segments
    ]
    title = "What to do about each segment" if has_advice else "Each segment's figures"
    caption = "The last three figures are those of the median customer."
    return Table(title, caption, rows, ["Who they are", "What to do"])


def _shares(segments: Sequence[Row]) -> Chart:
    series = {
        "Share of customers": [row.customer_share for row in segments],
        "Share of revenue": [row.revenue_share for row in segments],
    }
    names = [row.segment for row in segments]
    return Chart("Customers and revenue", "", {"": pictures.bars(names, series)})


def _treemap(segments: Sequence[Row]) -> Chart:
    spends = [text.rounded(row.mean_monetary) for row in segments]
    figure = figures.treemap(
        [row.segment for row in segments],
        [row.customer_count for row in segments],
        {"colors": spends, "colorscale": style.SEQUENTIAL},
    )
    return Chart("Segments by size", "Darker segments spend more per customer.", {"": figure})
