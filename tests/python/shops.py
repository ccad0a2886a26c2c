"""Made-up orders."""

import numpy as np
import pandas as pd

_HEADER = (
    "customer_id,order-id,order_date,Financial Status,amount,Refunded Amount,Cancelled at,item,"
    "weight,Fulfillment Status,Total Orders"
)
# Each customer stands for one way to write money: their orders and money, worked out by hand,
# then their rows.
_CASES = {
    "own id": ((1, 30), "1,01-10,complete,30", "2,02-10,refunded,200", "2-R,02-12,complete,-200"),
    "own id, marked": (
        (1, 30), "3,01-10,complete,30", "4,02-10,refunded,200", "4-R,02-12,refunded,-200"),
    "same id": ((1, 30), "5,01-10,complete,30", "6,02-10,refunded,200", "6,02-12,complete,-200"),
    "unmarked": ((2, 30), "7,01-10,complete,30", "8,02-10,complete,200", "8-R,02-12,paid,-200"),
    "cancelled": ((1, 30), "9,01-10,paid,30", "10,02-10,cancelled,200", "10,02-12,cancelled,-200"),
    "no ids": ((1, 30), ",03-14,paid,30", ",03-15,refunded,100", ",03-20,refunded,-100"),
    "credit note": ((1, 30), "11,03-14,paid,30", "12,03-15,canceled,100", "CN,03-20,paid,-100"),
    "one line back": ((1, 100), "13,03-01,paid,100", "13,03-01,refunded,50", "13,03-09,paid,-50"),
    "blank status": ((1, 25), "14,03-01,,40", "14,03-02,refunded,-15"),
    "never paid": ((1, 70), "15,03-01,failed,500", "16,03-02,paid,100", "R,03-03,paid,-30"),
    "in parts": (
        (1, 60), "50,01-01,refunded,100", "51,01-01,paid,80", "R1,01-02,paid,-20",
        "R2,01-03,refunded,-30", "R3,01-04,refunded,-70"),
    "shipping": ((1, 30), "52,01-01,paid,30", "53,01-02,refunded,100", "R4,01-03,refunded,-105"),
    "less a fee": ((1, 30), "54,01-01,paid,30", "55,01-02,cancelled,100", "R5,01-03,paid,-95"),
    "unrelated": ((1, 60), "56,01-01,refunded,200", "57,03-01,paid,80", "R6,03-20,paid,-20"),
    "retried": ((1, 0), "58,03-01,failed,50", "58,03-01,paid,50", "58,03-02,refunded,-50"),
    "earlier": ((1, 40), "59,01-01,paid,90", "R7,01-02,paid,-50", "60,01-03,refunded,50"),
    "column and note": ((1, 60), "61,01-01,paid,100,40", "R8,01-02,paid,-40"),
    "column": ((1, 20), "17,03-01,partially_refunded,500,480"),
    "column and row": ((1, 60), "18,03-01,paid,100,40", "18,03-05,paid,-40"),
    "column, all back": ((1, 0), "19,03-01,paid,25,25", "20,03-01,refunded,70,70"),
    "cancelled at": ((1, 40), "21,01-10,paid,40,,NaT", "22,03-20,paid,300,,2024-03-21"),
    "cancelled lines": (
        (1, 8), "23,01-10,paid,8,,0000-00-00 00:00:00", "24,03-20,paid,3,,yes", "24,03-20,paid,4"),
    "woo": (
        (2, 130), "25,01-10,wc-completed,40", "26,03-18,wc-cancelled,300", "27,03-19,wc-failed,90",
        "28,03-19,wc-completed,90", "29,03-20,wc-refunded,70", "30,03-20,trash,55",
        "31,03-20,wc-checkout-draft,25", "32,03-20,wc-on-hold,5"),
    "unpaid": (
        None, "33,03-01,Pending payment,1", "34,03-01,Suspected Fraud,1", "35,03-01,Declined,1",
        "36,03-01,Incomplete,1", "37,03-01,void,1", "38,03-01,pending_payment,1"),
    "rare": ((1, 7), "39,03-01,closed,7"),
    "0": ((2, 11), "40,03-01,paid,5", "41,03-02,paid,6"),
    "guest": (None, "42,03-14,paid,500"),
    "Unknown": (None, "43,03-14,paid,1"),
    "anonymous": (None, "44,03-14,paid,1"),
    "walk-in": (None, "45,03-14,paid,1"),
    "guest's number": ((1, 10), "42,01-15,paid,10"),
    "other store": (None, "46,02-15,cancelled,10"),
    "same number": ((1, 20), "46,03-15,,20"),
    "basket": (
        (2, 10), "47,03-01,paid,1,,,mug,2", "47,03-01,paid,2,,,pan,2", "48,03-02,paid,3,,,mug,1",
        "48,03-02,paid,4,,,mug,3"),
    "large": ((1, 9000), "49,02-01,paid,9000"),
}  # fmt: skip


def _line(customer, row):
    order, day, *cells = row.split(",")
    cells += [""] * (6 - len(cells))
    return ",".join([f'"{customer}"', order, f"2024-{day}", *cells, "cancelled", "99"])


AWKWARD_RESULTS = {customer: result for customer, (result, *_) in _CASES.items()}
AWKWARD_ORDERS = "\n".join(
    [_HEADER, *(_line(name, row) for name, (_, *rows) in _CASES.items() for row in rows)]
)


def random_orders(count, days, seed=0):
    """A made-up shop that opens on 2023-01-01, with a customer for every three orders."""
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "customer_id": [f"c{number}" for number in random.integers(0, count // 3, count)],
            "order_id": range(count),
            "order_date": pd.Timestamp("2023-01-01")
            + pd.to_timedelta(random.integers(0, days, count), "D"),
            "amount": random.lognormal(3, 1, count).round(2),
        }
    )


# Online Retail's other columns have our names.
RETAIL_COLUMNS = {"order_id": "InvoiceNo", "order_date": "InvoiceDate"}
