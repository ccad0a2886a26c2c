"""The opening: the headline figures, what each section found, and what to know first."""

from collections.abc import Sequence

from dbt_segmentation.report import privacy, text
from dbt_segmentation.report.page import Block, Fold, Notice, Section, Table, Tiles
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


def opening_section(warehouse: Warehouse, sections: Sequence[Section]) -> Section:
    segments = warehouse.segments
    if not segments:
        return Section("In brief", "", [_clustering_tiles(warehouse)])
    customers = sum(row.customer_count for row in segments)
    revenue = sum(row.revenue for row in segments)
    one_time_share = sum(row.one_time_share * row.customer_count for row in segments) / customers
    (prospects,) = warehouse.rows(
        "select count(*) as count from seg_customers where segment = 'Never bought'"
    )
    days = warehouse.settings["seg_lookback_days"]
    within = f" in {text.count(days, 'day')}" if days else ""
    show = text.count if customers >= privacy.LEAST_HOLDERS else text.number
    figures = {
        f"Customers{within}": text.count(customers),
        f"Their revenue{within}": show(revenue),
        f"Bought only once{within}": text.percent(one_time_share),
    }
    if prospects.count:
        figures["Never bought"] = text.count(prospects.count)
    blocks: list[Block] = [
        Tiles(figures),
        *(section.finding for section in sections),
        _one_time_notice(warehouse, one_time_share, within),
    ]
    return Section("In brief", "", blocks)


def _one_time_notice(warehouse: Warehouse, share: float, within: str) -> Notice | None:
    if share <= 0.5:
        return None
    detail = (
        "Most of them differ only in when they bought and how much they spent. "
        "A second purchase is the thing to win."
    )
    if share > 0.8 and not warehouse.settings["seg_segment_map"]:
        detail += " For names that suit such a shop, set seg_segment_map: seg_one_time_segment_map."
    return Notice(f"{text.percent(share)} of customers bought only once{within}.", detail)


def _clustering_tiles(warehouse: Warehouse) -> Tiles:
    figures = {}
    for row in warehouse.rows(
        """
        select clustering, max(customer_count) as customers, count(distinct feature) as features
        from seg_cluster_evaluation inner join seg_features using (clustering)
        where is_feature
        group by clustering
        order by clustering
        """
    ):
        figures[f"Customers in {row.clustering}"] = text.count(row.customers)
        figures[f"Features in {row.clustering}"] = text.count(row.features)
    return Tiles(figures)


def left_out_fold(warehouse: Warehouse) -> Fold:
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
    rows = []
    for row in reasons:
        reason = _REASONS.get(row.disposition) or row.disposition.replace("_", " ").capitalize()
        rows.append(
            {
                "Reason": ": ".join(filter(None, [reason, row.excluded_status])),
                "Rows": text.count(row.row_count),
                "Amount": text.number(row.amount),
            }
        )
    row_count = text.count(sum(row.row_count for row in reasons), "input row")
    amount = text.number(sum(row.amount or 0 for row in reasons))
    return Fold("What was left out, and why", f"{row_count}, worth {amount}", [Table("", "", rows)])
