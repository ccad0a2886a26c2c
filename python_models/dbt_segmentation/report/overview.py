"""The headline figures, and what to know before trusting them."""

from dbt_segmentation.report import text
from dbt_segmentation.report.page import Fold, Notice, Section, Table, Tiles
from dbt_segmentation.report.warehouse import Warehouse

_REASONS = {
    "missing_customer": "No customer id",
    "missing_date": "No date",
    "missing_amount": "No amount",
    "excluded_status": "Order status",
    "after_as_of_date": "Dated after the as-of date",
    "before_lookback": "Older than the lookback",
    "refund_only": "A refund without a purchase",
}


def overview_section(warehouse: Warehouse) -> Section:
    (totals,) = warehouse.rows(
        """
        select
            sum(customer_count) as customers,
            sum(revenue) as revenue,
            sum(one_time_share * customer_count) / sum(customer_count) as one_time_share,
            count(*) as segments
        from seg_rfm_segments
        """
    )
    if not totals.segments:
        clusterings = warehouse.rows(
            """
            select clustering, max(customer_count) as customers
            from seg_cluster_evaluation group by all order by clustering
            """
        )
        sizes = {
            f"Customers in {row.clustering}": text.number(row.customers) for row in clusterings
        }
        return Section("Overview", "", [Tiles(sizes)])

    one_time = Notice(
        f"{text.percent(totals.one_time_share)} of customers bought only once.",
        "Segment names mean less than they seem to: most customers differ only in when they "
        "bought and how much they spent. A second purchase is the thing to win.",
    )
    figures = {
        "Customers": text.number(totals.customers),
        "Revenue": text.number(totals.revenue),
        "Bought only once": text.percent(totals.one_time_share),
        "Segments": str(totals.segments),
    }
    blocks = [
        one_time if totals.one_time_share > 0.5 else None,
        Tiles(figures),
        _left_out(warehouse),
    ]
    return Section("Overview", "", blocks)


def _left_out(warehouse: Warehouse) -> Fold:
    # The further lines of an order are not left out: their money is on its first line.
    reasons = warehouse.rows(
        """
        select
            disposition,
            case when disposition = 'excluded_status' then status end as excluded_status,
            sum(row_count) as row_count,
            sum(amount) as amount
        from seg_reconciliation
        where disposition not in ('counted', 'order_line')
        group by all
        order by 3 desc, 1, 2
        """
    )
    rows = [
        {
            "Reason": ": ".join(filter(None, [_REASONS[row.disposition], row.excluded_status])),
            "Rows": text.number(row.row_count),
            "Amount": text.number(row.amount),
        }
        for row in reasons
    ]
    row_count = sum(row.row_count for row in reasons)
    amount = text.number(sum(row.amount or 0 for row in reasons))
    summary = f"{row_count:,} input {'row' if row_count == 1 else 'rows'}, worth {amount}"
    return Fold("What was left out, and why", summary, [Table("", "", rows)])
