"""A made-up shop with everything that is hard to show, or must not be shown."""

import random
from datetime import date, timedelta

from builds import Warehouse, write_csv

MARKUP = "<b>&lt;%{x}</script>"
UNBROKEN = "Stammkundschaft" * 5
TWINS = [f"Customers who bought from the spring catalogue and then again in {y}" for y in "AB"]
URL = "https://shop.example/" + "offer" * 30
IDS = [str(770_013 + 38 * place) for place in range(400)]
PHONES = [0, *(5_550_123_457 + 7_919_003 * (place // 2) for place in range(399))]
INCOMES = [20_011 + 70_000 * (place % 2) + 23 * place for place in range(400)]
# Ten customers or more hold the first three of each; the last is too rare to show.
PRODUCTS = [f"{MARKUP} mug", "gift for ann@example.com", IDS[5], "engraved for Q"]
MARKETS = [f"{MARKUP} north", "agent@example.com", IDS[6]]


def _orders():
    rng = random.Random(0)
    for place, id_ in enumerate(IDS):
        days = rng.sample(range(400), 1 + place % 9)
        for number, day in enumerate(days):
            product = PRODUCTS[3 if place < 9 else rng.randrange(3)]
            amount = rng.randrange(1_000_000, 9_000_000) / 100
            yield id_, f"{id_}-{number}", date(2024, 1, 1) + timedelta(day), amount, product


def _people():
    """Even and odd rows make two clusters. Of the 200 even ones, 22 said yes and 10 said no."""
    for place, id_ in enumerate(IDS):
        turn = place // 2
        answer = 0 if place % 2 else 1 if turn < 22 else 0 if turn < 32 else None
        yield {
            "id": id_,
            f"{MARKUP}n": INCOMES[place],
            UNBROKEN: place % 2 * 50 + turn % 7,
            "kind": f"{MARKUP}{place % 2}",
            "response": answer,
            "discount_share": (0, 0.37, 1)[turn % 3],
            "joined": 2017 + turn % 5,
            "phone": PHONES[place],
            "referrer": IDS[turn % 150],
            "email": f"p{place}@example.com",
            "market": MARKETS[place % 3],
        }


def build(folder):
    people = list(_people())
    people += [dict.fromkeys(people[0]) | {"id": "prospect", "email": "new@example.com"}]
    columns = list(people[0])
    rows = [person.values() for person in people]
    clustering = {
        "path": write_csv(folder / "people.csv", ",".join(columns), rows[:-1]),
        "id": "id",
        "features": columns[1:4],
        "describe": [*columns[4:], "id"],
        "pca": 2,
        "algorithms": {"kmeans": {"k": 2}, "agglomerative": {"k": 2}},
    }
    header = "customer_id,order_id,order_date,amount,item"
    return Warehouse(folder).build(
        seg_orders={
            "path": write_csv(folder / "orders.csv", header, _orders()),
            "columns": {"product": "item"},
        },
        seg_customer_table={
            "path": write_csv(folder / "contacts.csv", ",".join(columns), rows),
            "columns": {"customer_id": "id"},
            "attributes": ["email", "phone", "market"],
        },
        seg_score_by="market",
        seg_lookback_days=90,
        seg_frequency="days",
        seg_campaigns={"everyone": {}},
        seg_clusterings={"people": clustering},
        seg_export_path=str(folder / "export [1]"),
    )


def edits(warehouse):
    """SQL that gives four segments awkward names, and swaps one method's cluster numbers."""
    columns = warehouse.rows(
        "select table_name, column_name from duckdb_columns() where schema_name = 'main' "
        "and not internal"
    )
    largest = warehouse.rows("select segment from seg_rfm_segments order by customer_count desc")
    script = [
        f"update {table} set {column} = '{new}' where {column} = '{old}'"
        for table, column in columns
        if column in ("segment", "from_segment", "to_segment")
        for (old,), new in zip(largest, [MARKUP, UNBROKEN, *TWINS], strict=False)
    ]
    script += [
        f"update {table} set cluster_id = 3 - cluster_id where algorithm = 'agglomerative'"
        for table, column in columns
        if column == "algorithm" and (table, "cluster_id") in columns
    ]
    return ";".join([*script, f"update seg_rfm_segments set suggested_action = 'Send {URL}'"])
