"""Customer features, products and cohorts, against pandas on real data and on a made-up shop."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from builds import Warehouse
from postgres import Postgres, assert_equal_rows
from shops import random_orders

TABLES = ["seg_customer_features", "seg_segment_products", "seg_cohorts", "seg_rfm_segments"]
SELECTION = ("--select", " ".join(f"+{table}" for table in TABLES))


def assert_equal(found, wanted):
    """Compares the wanted columns, matching rows by the wanted index."""
    found = found.set_index(wanted.index.names)[wanted.columns]
    pd.testing.assert_frame_equal(
        found.sort_index(),
        wanted.sort_index(),
        check_dtype=False,
        check_index_type=False,
        rtol=1e-9,
        atol=1e-6,
    )


def segments(warehouse):
    return warehouse.frame("from seg_rfm_customers").set_index("customer_id").segment


def product_revenue(warehouse):
    return warehouse.value("select sum(revenue) from seg_segment_products")


@pytest.fixture(scope="module")
def retail_lines(data):
    """Online Retail's lines of everyone with a purchase. Money is in ten-thousandths."""
    raw = pd.read_parquet(data / "online_retail" / "online_retail.parquet")
    raw = raw.dropna(subset="CustomerID")
    lines = pd.DataFrame(
        {
            "customer_id": raw.CustomerID.astype(float).astype(int).astype(str),
            "order_id": raw.InvoiceNo,
            "day": raw.InvoiceDate.dt.tz_localize(None).dt.normalize(),
            "product": raw.Description.str.strip(),
            "money": (raw.Quantity * raw.UnitPrice * 10_000).round().astype(int),
        }
    )
    lines["buyer"] = lines.customer_id.where(lines.money >= 0)
    return lines[lines.customer_id.isin(set(lines.buyer))]


def test_online_retails_features(retail, retail_lines):
    purchases = retail_lines[retail_lines.money >= 0]
    bought = purchases.groupby("customer_id")
    net = retail_lines.groupby("customer_id").money.sum()
    orders = bought.order_id.nunique()
    spend = retail_lines.groupby(["customer_id", "product"], as_index=False).money.sum()
    favourites = spend[spend.money > 0].sort_values(["money", "product"], ascending=[False, True])
    wanted = pd.DataFrame(
        {
            "tenure_days": (pd.Timestamp("2011-12-09") - bought.day.min()).dt.days,
            "average_order_value": net / orders / 10_000,
            "days_between_orders": (bought.day.max() - bought.day.min()).dt.days
            / (orders - 1).replace(0, np.nan),
            "refund_share": (1 - net / bought.money.sum()).clip(upper=1).fillna(0),
            "product_count": bought["product"].nunique(),
            "favourite_product": favourites.groupby("customer_id")["product"].first(),
        }
    )
    assert_equal(retail.frame("from seg_customer_features"), wanted)


def test_online_retails_products(retail, retail_lines):
    segment = segments(retail)
    lines = retail_lines.assign(segment=retail_lines.customer_id.map(segment))
    pairs = lines.groupby(["segment", "product"])
    buyers = pairs.buyer.nunique()
    share = buyers.div(segment.value_counts(), level="segment")
    overall = lines.groupby("product").buyer.nunique() / len(segment)
    wanted = pd.DataFrame(
        {
            "buyer_count": buyers,
            "revenue": pairs.money.sum() / 10_000,
            "buyer_share": share,
            "lift": share.div(overall, level="product").where(buyers >= 10),
        }
    )
    assert_equal(retail.frame("from seg_segment_products"), wanted)
    assert product_revenue(retail) == Decimal("8310477.054")


def cohort_table(lines, as_of):
    month = lines.day.dt.to_period("M")
    cohort = lines.customer_id.map(month.groupby(lines.buyer).min())
    rows = []
    for start, members in lines.groupby(cohort):
        size = members.customer_id.nunique()
        months = month[members.index].clip(lower=start)
        for number, period in enumerate(pd.period_range(start, as_of, freq="M")):
            rows.append(
                {
                    "cohort_month": start.start_time,
                    "month_number": number,
                    "cohort_size": size,
                    "buyer_count": (buyers := members[months == period].buyer.nunique()),
                    "retention_rate": buyers / size,
                    "revenue": members.money[months == period].sum() / 10_000,
                    "cumulative_revenue_per_customer": members.money[months <= period].sum()
                    / (10_000 * size),
                    "is_complete": period.end_time.normalize() <= pd.Timestamp(as_of),
                }
            )
    return pd.DataFrame(rows).set_index(["cohort_month", "month_number"])


def test_online_retails_cohorts(retail, retail_lines):
    wanted = cohort_table(retail_lines, "2011-12-09")
    assert len(wanted) == 13 * 14 / 2
    assert_equal(retail.frame("from seg_cohorts"), wanted)
    assert retail.value("select sum(revenue) from seg_cohorts") == Decimal("8310477.054")


def test_olists_payments_are_split_over_its_categories(olist, data):
    def read(pattern):
        return pd.read_csv(next((data / "olist").glob(pattern)))

    orders = read("*orders_dataset*").query("order_status not in ['canceled', 'unavailable']")
    paid = read("*payments*").groupby("order_id").payment_value.sum()
    lines = (
        orders.merge(read("*order_items*"), how="left")
        .merge(read("*products*"), how="left")
        .merge(read("*translation*"), how="left")
    )
    share = (lines.price / lines.groupby("order_id").price.transform("sum")).fillna(1)
    name = lines.product_category_name_english.fillna(lines.product_category_name)
    wanted = (share * lines.order_id.map(paid)).groupby(name.fillna("(unknown)")).sum()

    found = olist.frame("from seg_segment_products").groupby("product").revenue.sum()
    assert found.to_dict() == pytest.approx(wanted.to_dict(), abs=0.01)
    assert product_revenue(olist) == Decimal("15739137.01")


def test_the_features_are_in_seg_customers_too(demo):
    features = demo.frame("from seg_customer_features").set_index("customer_id")
    assert features.favourite_product.nunique() > 1
    assert_equal(demo.frame("from seg_customers"), features)


@pytest.fixture(scope="module")
def made_up_lines():
    """Orders of three lines that each repeat the total, with gaps in the prices and products."""
    random = np.random.default_rng(1)
    orders = random_orders(600, 400)
    # Nobody has both kinds of refund, since a refund row could then repeat the column.
    has_column = orders.customer_id.str.endswith(("1", "2"))
    orders["refunded_amount"] = (orders.amount / 3 * has_column).round(2)
    orders["amount"] *= np.where(has_column, 1, random.choice([1] * 7 + [-1], 600))
    lines = orders.loc[orders.index.repeat(3)].reset_index(drop=True)
    return lines.assign(
        item=random.choice(["mug", "Pan", "pot", "Éclair", None], 1800),
        quantity=random.integers(1, 4, 1800),
        unit_price=random.choice([0.1, 0.7, 3.33, 7, 19.99, np.nan], 1800),
    )


def made_up_settings(**source):
    columns = {name: name for name in ("amount", "quantity", "unit_price", "refunded_amount")}
    return {
        "seg_orders": {**source, "amount_per": "order", "columns": columns | {"product": "item"}},
        "seg_as_of_date": "2024-01-31",
        "seg_lookback_days": 200,
        "seg_frequency": "days",
        "seg_segment_map": "seg_one_time_segment_map",
        "seg_cutoffs": {"frequency": [2, 3, 4, 5]},
    }


@pytest.fixture(scope="module")
def shop(made_up_lines, tmp_path_factory):
    warehouse = Warehouse(tmp_path_factory.mktemp("behaviour"))
    made_up_lines.to_parquet(path := warehouse.folder / "orders.parquet")
    return warehouse.build(*SELECTION, **made_up_settings(path=str(path)))


def test_repeated_totals_are_split_by_price_or_else_equally(shop, made_up_lines):
    lines = made_up_lines[made_up_lines.order_date.between("2023-07-16", "2024-01-31")]
    price = lines.quantity * lines.unit_price
    is_priced = price.notna().groupby(lines.order_id).transform("all")
    share = (price / price.groupby(lines.order_id).transform("sum")).where(is_priced, 1 / 3)
    keys = [lines.customer_id.map(segments(shop)), lines["item"].fillna("(unknown)")]
    wanted = (share * (lines.amount - lines.refunded_amount)).groupby(keys).sum()

    found = shop.frame("from seg_segment_products").set_index(["segment", "product"]).revenue
    assert found.to_dict() == pytest.approx(wanted.to_dict(), abs=0.002)
    assert product_revenue(shop) == shop.value("select sum(monetary) from seg_rfm_customers")


def test_tenure_and_cohorts_ignore_the_lookback(shop, made_up_lines):
    orders = made_up_lines.drop_duplicates("order_id").query("order_date <= '2024-01-31'")
    orders = orders.assign(
        day=orders.order_date,
        buyer=orders.customer_id.where(orders.amount > 0),
        money=(orders.amount - orders.refunded_amount) * 10_000,
    )
    assert_equal(shop.frame("from seg_cohorts"), cohort_table(orders, "2024-01-31"))
    tenure = (pd.Timestamp("2024-01-31") - orders.groupby("buyer").day.min()).dt.days
    found = shop.frame("from seg_customer_features").set_index("customer_id").tenure_days
    assert found.to_dict() == tenure[found.index].to_dict()
    assert found.max() > 200


def test_descriptions_follow_the_settings(shop):
    descriptions = shop.frame("from seg_rfm_segments").description
    assert descriptions.str.contains(r"; bought on [\d to]+ days?; spent ").all()
    assert descriptions.str.endswith("; counting the last 200 days").all()


def test_the_one_time_map_warns_where_the_lowest_score_is_not_one_purchase(shop):
    twice = shop.value("select count(*) from seg_rfm_customers where frequency = 2")
    assert f"which is untrue of {twice} of the customers" in shop.output
    assert "New High Spenders" in set(segments(shop))


@pytest.mark.engines
def test_postgres_splits_and_describes_alike(shop, made_up_lines, tmp_path):
    postgres = Postgres(tmp_path)
    postgres.load("sales", made_up_lines)
    settings = made_up_settings(table="public.sales")
    postgres.build(*SELECTION, "--empty", **settings).build(*SELECTION, **settings)
    for table in TABLES:
        assert_equal_rows(postgres, shop, table)
