"""What each segment buys."""

from dbt_segmentation.report import pictures, privacy, text
from dbt_segmentation.report.page import Chart, Section
from dbt_segmentation.report.warehouse import Row, Warehouse

_MOST_PRODUCTS = 10
_PUBLIC = f"""
    with products as (
        select product, sum(buyer_count) as buyers from seg_segment_products group by product
    ),
    public as (
        from seg_segment_products inner join products using (product)
        where product <> '(unknown)' and {privacy.is_public("product", "buyers")}
    )
"""


def products_section(warehouse: Warehouse) -> Section:
    return Section(
        "Products",
        f"Products with under {privacy.LEAST_HOLDERS} buyers are left out.",
        [_side_by_side(warehouse), _best_sellers(warehouse)],
    )


def _side_by_side(warehouse: Warehouse) -> Chart | None:
    rows = warehouse.rows(
        f"""
        {_PUBLIC}
        from public
        qualify dense_rank() over (order by buyers desc, product) <= {_MOST_PRODUCTS}
        order by buyers desc, product
        """
    )
    if not rows:
        return None
    shares = {(row.product, row.segment): row.buyer_share for row in rows}
    products = list(dict.fromkeys(row.product for row in rows))
    segments = [row.segment for row in warehouse.segments]
    values = [[shares.get((product, segment), 0) for segment in segments] for product in products]
    return Chart(
        "Who buys the most popular products",
        "The share of each segment that has bought the product.",
        {"": pictures.heat_map("", products, segments, values, text.percent)},
        is_wide=True,
    )


def _best_sellers(warehouse: Warehouse) -> Chart:
    rows = warehouse.rows(
        f"""
        {_PUBLIC}
        from public
        qualify
            row_number() over (partition by segment order by revenue desc, product)
            <= {_MOST_PRODUCTS}
        order by revenue desc, product
        """
    )
    views = {
        segment.segment: pictures.bars(
            [row.product for row in own],
            {"": [row.revenue for row in own]},
            text.number,
            list(map(_reach, own)),
        )
        for segment in warehouse.segments
        if (own := [row for row in rows if row.segment == segment.segment])
    }
    return Chart("Each segment's best sellers", "By revenue.", views, is_wide=True)


def _reach(row: Row) -> str:
    reach = f"bought by {text.percent(row.buyer_share)}"
    return f"{reach}, {text.times(row.lift)} the overall share" if row.lift else reach
