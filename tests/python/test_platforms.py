"""The recipes of docs/platforms.md, as written there, on made-up files in each platform's layout.

Each customer stands for one case. Columns that no rule could mistake for its own are left out.
"""

import re
from datetime import date
from decimal import Decimal
from pathlib import Path

import yaml

from builds import PROJECT

SHOPIFY = """\
Name,Email,Financial Status,Paid at,Fulfillment Status,Currency,Subtotal,Shipping,Taxes,Total,Created at,Lineitem quantity,Lineitem name,Lineitem price,Cancelled at,Refunded Amount,Id
#1001,lines@example.com,paid,2024-03-01 10:00:05 -0500,fulfilled,USD,50.00,5.00,4.40,59.40,2024-03-01 10:00:00 -0500,2,"Mug, blue",10.00,,0.00,5001
#1001,lines@example.com,,,,,,,,,2024-03-01 10:00:00 -0500,1,"12"" plate",30.00,,,
#1002,Lines@example.com,authorized,,unfulfilled,USD,10.00,0.00,0.80,10.80,2024-03-02 10:00:00 -0500,1,Mug,10.00,,0.00,5002
#1003,part@example.com,partially_refunded,2024-03-03 10:00:05 -0500,fulfilled,USD,80.00,0.00,0.00,80.00,2024-03-03 10:00:00 -0500,1,Pan,50.00,,30.00,5003
#1003,part@example.com,,,,,,,,,2024-03-03 10:00:00 -0500,1,Plate,30.00,,,
#1004,full@example.com,paid,2024-03-04 10:00:05 -0500,fulfilled,USD,20.00,0.00,0.00,20.00,2024-03-04 10:00:00 -0500,2,Mug,10.00,,0.00,5004
#1005,full@example.com,refunded,2024-03-05 10:00:05 -0500,fulfilled,USD,60.00,0.00,0.00,60.00,2024-03-05 10:00:00 -0500,1,Pan,50.00,,60.00,5005
#1005,full@example.com,,,,,,,,,2024-03-05 10:00:00 -0500,1,Mug,10.00,,,
#1006,cancels@example.com,paid,2024-03-06 10:00:05 -0500,fulfilled,USD,30.00,0.00,0.00,30.00,2024-03-06 10:00:00 -0500,1,Plate,30.00,,0.00,5006
#1007,cancels@example.com,paid,2024-03-07 10:00:05 -0500,unfulfilled,USD,110.00,0.00,0.00,110.00,2024-03-07 10:00:00 -0500,2,Pan,50.00,2024-03-07 12:00:00 -0500,0.00,5007
#1007,cancels@example.com,,,,,,,,,2024-03-07 10:00:00 -0500,1,Mug,10.00,,,
#1008,cancels@example.com,partially_refunded,2024-03-08 10:00:05 -0500,unfulfilled,USD,50.00,5.00,0.00,55.00,2024-03-08 10:00:00 -0500,1,Pan,50.00,2024-03-08 12:00:00 -0500,50.00,5008
#1009,unpaid@example.com,voided,,unfulfilled,USD,10.00,0.00,0.00,10.00,2024-03-08 10:00:00 -0500,1,Mug,10.00,2024-03-08 11:00:00 -0500,0.00,5009
#1010,unpaid@example.com,pending,,unfulfilled,USD,30.00,0.00,0.00,30.00,2024-03-09 10:00:00 -0500,1,Plate,30.00,,0.00,5010
#1011,,paid,2024-03-09 11:00:05 -0500,fulfilled,USD,40.00,0.00,0.00,40.00,2024-03-09 11:00:00 -0500,1,Mug,10.00,,0.00,5011
#1011,,,,,,,,,,2024-03-09 11:00:00 -0500,1,Plate,30.00,,,
#1012,midnight@example.com,paid,2024-04-01 00:00:02 -0400,fulfilled,USD,10.00,0.00,0.00,10.00,2024-03-31 23:59:00 -0400,1,Mug,10.00,,0.00,5012
"""  # noqa: E501

# Customer 1 has a partial refund, 2 a full one, 3 a full one in two steps beside a partial one of
# another order, 4 unpaid orders, 5 a refund of an order that was then cancelled, 6 a late evening.
WOOCOMMERCE = """\
order_id,parent_id,date_created,date_created_gmt,date_paid,num_items_sold,total_sales,tax_total,shipping_total,net_total,returning_customer,status,customer_id
101,0,2024-03-01 10:00:00,2024-03-01 15:00:00,2024-03-01 10:00:05,3,59.4,4.4,5,50,0,wc-completed,1
102,101,2024-03-04 09:00:00,2024-03-04 14:00:00,2024-03-04 09:00:00,-1,-10.8,-0.8,0,-10,NULL,wc-completed,1
103,0,2024-03-02 10:00:00,2024-03-02 15:00:00,2024-03-02 10:00:05,2,20,0,0,20,0,wc-processing,2
104,0,2024-03-03 10:00:00,2024-03-03 15:00:00,2024-03-03 10:00:05,1,200,0,0,200,1,wc-refunded,2
105,104,2024-03-06 09:00:00,2024-03-06 14:00:00,2024-03-06 09:00:00,-1,-200,0,0,-200,NULL,wc-refunded,2
106,0,2024-03-04 10:00:00,2024-03-04 15:00:00,2024-03-04 10:00:05,2,45,0,0,45,0,wc-completed,3
107,0,2024-03-05 10:00:00,2024-03-05 15:00:00,2024-03-05 10:00:05,2,100,0,0,100,1,wc-refunded,3
108,106,2024-03-06 09:00:00,2024-03-06 14:00:00,2024-03-06 09:00:00,0,-5,0,0,-5,NULL,wc-completed,3
109,107,2024-03-07 09:00:00,2024-03-07 14:00:00,2024-03-07 09:00:00,-1,-30,0,0,-30,NULL,wc-refunded,3
110,107,2024-03-08 09:00:00,2024-03-08 14:00:00,2024-03-08 09:00:00,-1,-70,0,0,-70,NULL,wc-refunded,3
111,0,2024-03-06 10:00:00,2024-03-06 15:00:00,NULL,1,11,0,0,11,0,wc-failed,4
112,0,2024-03-06 11:00:00,2024-03-06 16:00:00,NULL,1,12,0,0,12,0,wc-pending,4
113,0,2024-03-06 12:00:00,2024-03-06 17:00:00,NULL,1,13,0,0,13,0,wc-on-hold,4
114,0,2024-03-06 13:00:00,2024-03-06 18:00:00,NULL,1,14,0,0,14,0,wc-checkout-draft,0
115,0,2024-03-07 10:00:00,2024-03-07 15:00:00,2024-03-07 10:00:05,1,25,0,0,25,0,wc-completed,5
116,0,2024-03-08 10:00:00,2024-03-08 15:00:00,2024-03-08 10:00:05,2,90,0,0,90,1,wc-cancelled,5
117,116,2024-03-09 09:00:00,2024-03-09 14:00:00,2024-03-09 09:00:00,-1,-60,0,0,-60,NULL,wc-cancelled,5
118,0,2024-03-09 10:00:00,2024-03-09 15:00:00,2024-03-09 10:00:05,1,40,0,0,40,0,wc-completed,0
119,0,2024-03-31 23:59:00,2024-04-01 03:59:00,2024-03-31 23:59:05,1,10,0,0,10,0,wc-completed,6
"""  # noqa: E501

STRIPE = """\
id,Created date (UTC),Amount,Amount Refunded,Currency,Captured,Converted Amount,Converted Amount Refunded,Converted Currency,Fee,Refunded date (UTC),Status,Customer ID,Customer Email
ch_01,2024-03-01 10:00:00,59.40,0.00,usd,true,59.40,0.00,usd,2.02,,Paid,cus_1,retries@example.com
ch_02,2024-03-02 10:00:00,25.00,0.00,usd,false,25.00,0.00,usd,0.00,,Failed,cus_1,retries@example.com
ch_03,2024-03-02 10:02:00,25.00,0.00,usd,true,25.00,0.00,usd,1.03,,Paid,,retries@example.com
ch_04,2024-03-03 10:00:00,80.00,30.00,usd,true,80.00,30.00,usd,2.62,2024-03-09 10:00:00,Paid,cus_2,part@example.com
ch_05,2024-03-04 10:00:00,20.00,0.00,usd,true,20.00,0.00,usd,0.88,,Paid,cus_3,full@example.com
ch_06,2024-03-05 10:00:00,60.00,60.00,usd,true,60.00,60.00,usd,2.04,2024-03-06 10:00:00,Refunded,cus_3,full@example.com
ch_07,2024-03-06 10:00:00,3000,1500,jpy,true,20.10,10.05,usd,1.18,2024-03-07 10:00:00,Partially Refunded,cus_4,yen@example.com
ch_08,2024-03-07 10:00:00,70.00,0.00,usd,false,70.00,0.00,usd,0.00,,Uncaptured,cus_5,unpaid@example.com
pi_09,2024-03-08 10:00:00,15.00,,usd,,,,,,,canceled,cus_5,unpaid@example.com
ch_10,2024-03-09 10:00:00,40.00,0.00,usd,true,40.00,0.00,usd,1.46,,Paid,,
ch_11,2024-03-31 23:59:00,10.00,0.00,usd,true,10.00,0.00,usd,0.59,,Paid,cus_6,midnight@example.com
"""  # noqa: E501

# Bars stand for tabs. Amazon does not escape quotes.
AMAZON = """\
order-id|order-item-id|purchase-date|payments-date|buyer-email|sku|product-name|quantity-purchased|currency|item-price|item-tax|shipping-price|item-promotion-discount|item-promotion-id
111-0000001-0000001|01|2024-03-01T18:00:00+00:00|2024-03-01T18:00:00+00:00|lines@example.com|M1|"Best" mug, blue|2|USD|20.00|1.60|4.99||
111-0000001-0000001|02|2024-03-01T18:00:00+00:00|2024-03-01T18:00:00+00:00|lines@example.com|M2|"Best" mug, red|2|USD|20.00|1.60|0.00||
111-0000002-0000002|03|2024-03-02T18:00:00+00:00|2024-03-02T18:00:00+00:00|lines@example.com|P1|12" plate|1|USD|30.50|2.44|4.99||
111-0000003-0000003|04|2024-03-03T18:00:00+00:00|2024-03-03T18:00:00+00:00|promotions@example.com|P2|Pan|3|USD|150.00|12.00|0.00|-5.00|SPRING
111-0000003-0000003|04|||||||||||-2.00|BULK
111-0000004-0000004|05|2024-03-09T18:00:00+00:00|2024-03-09T18:00:00+00:00||M1|Mug|4|USD|40.00|3.20|0.00||
111-0000005-0000005|06|2024-04-01T06:59:00+00:00|2024-04-01T07:29:00+00:00|midnight@example.com|M1|Mug|1|USD|10.00|0.80|4.99||
""".replace("|", "\t")  # noqa: E501


def follow_recipe(warehouse, platform, export):
    """Build from the first YAML block under the platform's heading, moving only its folder."""
    page = (PROJECT / "docs" / "platforms.md").read_text()
    settings = yaml.safe_load(re.search(rf"## {platform}\n.*?```yaml\n(.*?)```", page, re.S)[1])
    orders = settings["vars"]["seg_orders"]
    pattern = Path(orders["path"]).name
    (warehouse.folder / pattern.replace("*", "_1")).write_text(export)
    orders["path"] = str(warehouse.folder / pattern)
    warehouse.build("--select", "+seg_rfm_customers", "+seg_reconciliation", **settings["vars"])


def customers(warehouse):
    """Each customer's orders, money, and day of their last order in March 2024."""
    rows = warehouse.rows(
        "select customer_id, frequency, monetary, last_order_date from seg_rfm_customers"
    )
    return {
        name.split("@")[0]: (orders, f"{money:.2f}", (last - date(2024, 2, 29)).days)
        for name, orders, money, last in rows
    }


def ledger(warehouse):
    """The money under each disposition that holds any."""
    return dict(
        warehouse.rows(
            "select disposition, sum(amount) from seg_reconciliation"
            " group by 1 having sum(amount) <> 0"
        )
    )


def test_shopify(warehouse):
    follow_recipe(warehouse, "Shopify", SHOPIFY)
    assert customers(warehouse) == {
        "lines": (2, "70.20", 2),
        "part": (1, "50.00", 3),
        "full": (1, "20.00", 4),
        "cancels": (1, "30.00", 6),
        "midnight": (1, "10.00", 31),
    }
    assert ledger(warehouse) == {
        "counted": Decimal("180.20"),
        "excluded_status": 110 + (55 - 50) + 10 + 30,
        "missing_customer": 40,
    }


def test_woocommerce(warehouse):
    follow_recipe(warehouse, "WooCommerce", WOOCOMMERCE)
    assert customers(warehouse) == {
        "1": (1, "48.60", 1),
        "2": (1, "20.00", 2),
        "3": (1, "40.00", 4),
        "5": (1, "25.00", 7),
        "6": (1, "10.00", 31),
    }
    assert ledger(warehouse) == {
        "counted": Decimal("143.60"),
        "excluded_status": 11 + 12 + 13 + (90 - 60),
        "missing_customer": 14 + 40,
    }


def test_stripe(warehouse):
    follow_recipe(warehouse, "Stripe", STRIPE)
    assert customers(warehouse) == {
        "retries": (2, "84.40", 2),
        "part": (1, "50.00", 3),
        "full": (1, "20.00", 4),
        "yen": (1, "10.05", 6),
        "midnight": (1, "10.00", 31),
    }
    assert ledger(warehouse) == {
        "counted": Decimal("174.45"),
        "excluded_status": 25 + 70,
        "missing_customer": 40,
    }


def test_amazon(warehouse):
    follow_recipe(warehouse, "Amazon", AMAZON)
    assert customers(warehouse) == {
        "lines": (2, "70.50", 2),
        "promotions": (1, "150.00", 3),
        "midnight": (1, "10.00", 31),
    }
    assert ledger(warehouse) == {"counted": Decimal("230.50"), "missing_customer": 40}
