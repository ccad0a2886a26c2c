"""A made-up shop in the shape of Olist's tables. The same size always gives the same rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_segmentation.arrays import Integers

_CLOSING_TIME = np.datetime64("2025-12-31T23:59:59", "s")
_DAY = 86_400
_PRODUCT_COUNT, _SELLER_COUNT, _ZIP_CODES_PER_CITY = 300, 40, 10

# Each kind of customer: share, mean further orders, days since the last order (from, to), mean
# days between orders, and the typical order in cents.
_HABITS = np.array(
    [
        (0.36, 0.0, 0, 730, 1, 5_500),  # one-time buyers
        (0.07, 0.1, 0, 730, 60, 42_000),  # one large purchase
        (0.20, 1.6, 0, 300, 90, 7_000),  # occasional
        (0.10, 5.0, 0, 90, 45, 2_500),  # frequent small baskets
        (0.15, 9.0, 0, 45, 30, 13_000),  # regulars
        (0.12, 4.0, 240, 600, 35, 11_000),  # lapsed regulars
    ]
)
_CITIES = [
    ("sao paulo", "SP", -23.55, -46.63),
    ("rio de janeiro", "RJ", -22.91, -43.17),
    ("belo horizonte", "MG", -19.92, -43.94),
    ("curitiba", "PR", -25.43, -49.27),
    ("salvador", "BA", -12.97, -38.50),
    ("recife", "PE", -8.05, -34.88),
]
_CATEGORIES = {
    "livros": "books",
    "cozinha": "kitchen",
    "jardim": "garden",
    "brinquedos": "toys",
    "esporte": "sport",
    "beleza": "beauty",
}


@dataclass(frozen=True)
class _Orders:
    number: Integers
    customer: Integers
    seconds_ago: Integers
    cents: Integers


def make_table(name: str, customer_count: int) -> pa.Table:
    if name in _CATALOGUE:
        return _CATALOGUE[name]()
    return _SALES[name](_make_orders(customer_count))


def _make_orders(customer_count: int) -> _Orders:
    random = np.random.default_rng(0)
    habits = _HABITS[random.choice(len(_HABITS), customer_count, p=_HABITS[:, 0])]
    _, further_orders, fewest_days, most_days, gap_days, typical_cents = habits.T
    order_counts = 1 + random.poisson(further_orders)
    last_order_days = random.uniform(fewest_days, most_days)
    generosity = random.lognormal(0, 0.45, customer_count)

    customer = np.repeat(np.arange(customer_count), order_counts)
    gaps = random.exponential(gap_days[customer]).cumsum()
    latest = np.cumsum(order_counts) - order_counts
    days_ago = last_order_days[customer] + gaps - gaps[latest][customer]
    cents = (typical_cents * generosity)[customer] * random.lognormal(0, 0.3, len(customer))
    return _Orders(
        np.arange(len(customer)),
        customer,
        (days_ago * _DAY).astype(np.int64),
        cents.astype(np.int64),
    )


def _customers(orders: _Orders) -> pa.Table:
    # As at Olist, each order has a customer_id of its own, and customer_unique_id is the person.
    # The square makes the first cities the largest.
    city = (orders.customer % 36) ** 2 // 216
    return pa.table(
        {
            "customer_id": _ids("buyer", orders.number),
            "customer_unique_id": _ids("demo", orders.customer),
            "customer_zip_code_prefix": _zip_codes(city, orders.customer // 36),
            "customer_city": _pick([place[0] for place in _CITIES], city),
            "customer_state": _pick([place[1] for place in _CITIES], city),
        }
    )


def _orders(orders: _Orders) -> pa.Table:
    # The first order always stands, so that the smallest shop has a customer.
    status = np.select([orders.number % 41 == 40, orders.number % 199 == 198], [1, 2], 0)
    return pa.table(
        {
            "order_id": _ids("order", orders.number),
            "customer_id": _ids("buyer", orders.number),
            "order_status": _pick(["delivered", "canceled", "unavailable"], status),
            "order_purchase_timestamp": _times(orders.seconds_ago),
        }
    )


def _payments(orders: _Orders) -> pa.Table:
    order, part, cents = _split(orders, every=13)
    method = np.where(part == 2, 2, orders.customer[order] % 4 == 0)
    return pa.table(
        {
            "order_id": _ids("order", order),
            "payment_sequential": part,
            "payment_type": _pick(["credit_card", "boleto", "voucher"], method),
            "payment_value": cents / 100,
        }
    )


def _items(orders: _Orders) -> pa.Table:
    order, part, cents = _split(orders, every=5)
    product = cents % _PRODUCT_COUNT
    return pa.table(
        {
            "order_id": _ids("order", order),
            "order_item_id": part,
            "product_id": _ids("product", product),
            "seller_id": _ids("seller", product % _SELLER_COUNT),
            "price": cents / 100,
        }
    )


def _reviews(orders: _Orders) -> pa.Table:
    order = orders.number[orders.number % 3 != 2]
    return pa.table(
        {
            "review_id": _ids("review", order),
            "order_id": _ids("order", order),
            "review_score": np.array([5, 5, 5, 5, 5, 4, 4, 3, 2, 1])[orders.cents[order] % 10],
            "review_creation_date": _times(orders.seconds_ago[order] - 9 * _DAY),
        }
    )


def _products() -> pa.Table:
    product = np.arange(_PRODUCT_COUNT)
    category = _pick(list(_CATEGORIES), product % len(_CATEGORIES))
    return pa.table({"product_id": _ids("product", product), "product_category_name": category})


def _sellers() -> pa.Table:
    seller = np.arange(_SELLER_COUNT)
    state = _pick([place[1] for place in _CITIES], seller % len(_CITIES))
    return pa.table({"seller_id": _ids("seller", seller), "seller_state": state})


def _geolocation() -> pa.Table:
    city, district = np.divmod(np.arange(len(_CITIES) * _ZIP_CODES_PER_CITY), _ZIP_CODES_PER_CITY)
    centres = np.array([place[2:] for place in _CITIES])[city]
    positions = centres + np.random.default_rng(0).normal(0, 0.05, centres.shape)
    return pa.table(
        {
            "geolocation_zip_code_prefix": _zip_codes(city, district),
            "geolocation_lat": positions[:, 0],
            "geolocation_lng": positions[:, 1],
        }
    )


def _categories() -> pa.Table:
    return pa.table(
        {
            "product_category_name": list(_CATEGORIES),
            "product_category_name_english": list(_CATEGORIES.values()),
        }
    )


def _split(orders: _Orders, every: int) -> tuple[Integers, Integers, Integers]:
    """Each order's parts, as order, part number and cents. One in `every` has two parts."""
    is_split = orders.number % every == 0
    second_cents = np.where(is_split, orders.cents // 3, 0)
    order = np.concatenate([orders.number, orders.number[is_split]])
    part = np.repeat([1, 2], [len(is_split), is_split.sum()])
    return order, part, np.concatenate([orders.cents - second_cents, second_cents[is_split]])


def _ids(prefix: str, numbers: Integers) -> pa.Array:
    return pc.binary_join_element_wise(prefix, pa.array(numbers + 1).cast(pa.string()), "-")


def _pick(options: Sequence[str], choices: Integers) -> pa.Array:
    return pa.array(options).take(choices)


def _zip_codes(city: Integers, district: Integers) -> Integers:
    return 10_000 * (city + 1) + district % _ZIP_CODES_PER_CITY


def _times(seconds_ago: Integers) -> pa.Array:
    return pa.array(_CLOSING_TIME - seconds_ago.astype("timedelta64[s]")).cast(pa.timestamp("us"))


_SALES: dict[str, Callable[[_Orders], pa.Table]] = {
    "customers": _customers,
    "orders": _orders,
    "payments": _payments,
    "items": _items,
    "reviews": _reviews,
}
_CATALOGUE: dict[str, Callable[[], pa.Table]] = {
    "products": _products,
    "sellers": _sellers,
    "geolocation": _geolocation,
    "categories": _categories,
}
