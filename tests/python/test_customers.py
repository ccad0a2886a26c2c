"""The customer table, merges, consent, erasure and score groups."""

import hashlib

import duckdb
import pandas as pd
import pytest

from builds import RFM_ONLY, Warehouse, write_csv
from reference import quantile_bins
from shops import RETAIL_COLUMNS, random_orders

HEADER = "id,merged_into,accepts_marketing,Email,market,segment"
PEOPLE = [
    ("c1", "c1", "yes", "one@example.com", "north", "b2b"),
    ("c2", "c3", "no", "two@example.com", "north", ""),
    ("c3", "c1", "", "three@example.com", "north", ""),
    ("c4", "0", "No", "four@example.com", "south", ""),
    (" New@Example.com", "", "TRUE", "new@example.com", "south", ""),
    ("gone", "", "yes", "gone@example.com", "south", ""),
    ("gone-too", "gone", "yes", "gone@example.com", "south", ""),
    ("long ago", "", "yes", "", "", ""),
]
COLUMNS = {"customer_id": "id", "same_as": "merged_into", "can_contact": "accepts_marketing"}
LOOKBACK = 400


def table(folder, people):
    path = write_csv(folder / "people.csv", HEADER, people)
    return {"path": path, "columns": COLUMNS, "attributes": ["Email", "market", "segment"]}


@pytest.fixture(scope="module")
def orders():
    orders = random_orders(600, days=300).replace({"c5": "gone", "c6": "gone-too"})
    orders.loc[len(orders)] = ["long ago", 999, pd.Timestamp("2020-01-01"), 5]
    return orders.assign(email=orders.customer_id + "@old.example.com")


@pytest.fixture(scope="module")
def settings(orders, tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    orders.to_csv(folder / "orders.csv", index=False)
    return {
        "seg_orders": {"path": str(folder / "orders.csv"), "attributes": ["email"]},
        "seg_customer_table": table(folder, PEOPLE),
        "seg_lookback_days": LOOKBACK,
        "seg_export_path": str(folder / "export"),
        "seg_clusterings": {"rfm": {"refit": False}},
        "seg_campaigns": {"all": {"where": "customer_id <> 'gone-too'", "control_share": 0}},
    }


@pytest.fixture(scope="module")
def shop(settings, tmp_path_factory):
    """Built once with everyone, and again with a merged id erased."""
    warehouse = Warehouse(tmp_path_factory.mktemp("customers")).build(**settings)
    warehouse.first = warehouse.frame("from seg_customers").set_index("customer_id")
    warehouse.rows("create table main_seg_internal.int_seg__retired as select 'gone' as id, 1")
    path = write_csv(warehouse.folder / "erase.csv", "who", [["gone-too"], ["stranger"]])
    warehouse.erased = {"seg_erased": {"path": path, "id": "who"}}
    return warehouse.build(**settings, **warehouse.erased)


def test_merged_ids_count_as_one_person(shop, orders):
    theirs = orders[orders.customer_id.isin(["c1", "c2", "c3"])]
    assert shop.first.frequency["c1"] == len(theirs)
    assert shop.first.monetary["c1"] == pytest.approx(theirs.amount.sum())
    assert not {"c2", "c3", "gone-too"} & set(shop.first.index)


def test_prospects_have_a_row_and_no_scores(shop):
    prospects = shop.first[shop.first.segment == "Never bought"]
    assert prospects.index.tolist() == ["new@example.com"]
    assert prospects[["rfm_score", "frequency", "cluster_id"]].isna().all(axis=None)
    assert "long ago" not in shop.first.index
    assert shop.value("select count(*) from seg_customers where rfm_score is not null") == (
        shop.value("select sum(customer_count) from seg_rfm_segments")
    )


def test_consent_and_attributes_are_the_tables(shop):
    assert set(shop.first.index[shop.first.can_contact]) == {"c1", "new@example.com", "gone"}
    assert shop.first.loc["c1", ["Email", "customer_segment"]].tolist() == [
        "one@example.com",
        "b2b",
    ]
    assert "email" not in shop.first.columns


def test_an_erased_person_is_in_no_table_or_file(shop, settings, orders):
    hashes = [str(int(hashlib.md5(id_).hexdigest()[:15], 16)) for id_ in (b"gone", b"gone-too")]
    pattern = "|".join([r"\bgone(-too|@|[,'])", *hashes])
    names = "select schema_name || '.' || table_name from duckdb_tables()"
    tables = [name for (name,) in shop.rows(f"{names} where table_name not like 'raw_seg__%'")]
    assert "main_seg_internal.int_seg__fits" in tables
    search = "select count(*) from {} as t where regexp_matches(t::text, $${}$$)"
    assert [name for name in tables if shop.value(search.format(name, pattern))] == []
    assert shop.value(search.format("main_seg_internal.raw_seg__orders", pattern))
    files = f"read_parquet('{settings['seg_export_path']}/*.parquet', union_by_name = true)"
    assert duckdb.sql(search.format(files, pattern)).fetchall() == [(0,)]

    theirs = orders[orders.customer_id.str.startswith("gone")]
    assert shop.rows(
        "select row_count, amount::double from seg_reconciliation where disposition = 'erased'"
    ) == [(len(theirs), pytest.approx(theirs.amount.sum()))]
    later = shop.frame("from seg_customers").set_index("customer_id").cluster_id.dropna()
    assert later.to_dict() == shop.first.cluster_id.drop("gone").dropna().to_dict()


def test_bad_input_or_a_lost_safeguard_replaces_nothing(shop, settings, tmp_path):
    def refusal(**changed):
        return shop.refusal(*RFM_ONLY, **settings | shop.erased | changed)

    before = shop.rows("from seg_rfm_customers order by customer_id")
    for people, words in [
        ([*PEOPLE, ("C9@x", "", "", "", "", ""), ("c9@x", "", "", "", "", "")], 'such as "c9@x"'),
        ([("c1", "c2", "", "", "", ""), *PEOPLE[1:]], 'cycle: following same_as from "c1"'),
    ]:
        assert words in refusal(seg_customer_table=table(tmp_path, people))
    assert "(Email, market, segment)" in refusal(seg_score_by="country")
    shorter = {"path": write_csv(tmp_path / "shorter.csv", "who", [["gone-too"]]), "id": "who"}
    assert "3 ids to erase in the last build and give 2 now" in refusal(seg_erased=shorter)
    without_export = settings | shop.erased | {"seg_export_path": None}
    assert "will miss later opt-outs and erasures" in shop.refusal("--warn-error", **without_export)
    assert "The last build used seg_erased" in refusal(seg_erased=None)
    assert not shop.rows("from main_seg_internal.stg_seg__orders where customer_id = 'gone'")
    without_consent = settings["seg_customer_table"] | {"columns": COLUMNS | {"can_contact": None}}
    assert "used seg_customer_table.columns.can_contact" in refusal(
        seg_customer_table=without_consent
    )
    assert shop.rows("from seg_rfm_customers order by customer_id") == before


def test_erased_orders_cannot_come_back_under_an_id(warehouse):
    def settings(erased, merges):
        warehouse.rows(f"create or replace table erased as select unnest({erased}) as customer_id")
        warehouse.rows(
            "create or replace table people as select customer_id, 'a' as same_as"
            f" from unnest({merges}::text[]) as merged(customer_id)"
        )
        names = {"seg_orders": "sales", "seg_customer_table": "people", "seg_erased": "erased"}
        return {setting: {"table": name} for setting, name in names.items()}

    def build(erased, merges, **more):
        warehouse.build("--select", "+stg_seg__orders", **settings(erased, merges), **more)

    def refusal(erased, merges):
        return warehouse.refusal("--select", "+stg_seg__orders", **settings(erased, merges))

    def staged_ids():
        rows = warehouse.rows("select customer_id from main_seg_internal.stg_seg__orders")
        return {id_ for (id_,) in rows} - {"(erased)"}

    # There are no order numbers, and every merged id's order looks like someone else's.
    warehouse.rows("""create table sales as select *, date '2024-01-01' as order_date
        from (values ('a', 1), ('a', 2), ('b', 1), ('c', 5), ('d', 1), ('e', 5))
        as sales(customer_id, amount)""")
    build(["x"], ["b", "c"])
    # The request and the deletion of the merges come on one night.
    assert "is replaced: b, c." in refusal(["x", "a"], [])
    assert "is replaced: a, b." in refusal(["x", "c"], [])
    build(["x", "a"], ["b", "c"])
    # New requests keep the number of ids to erase from falling.
    assert "replaced: b, c." in refusal(["x", "a", "y", "z"], [])
    assert "replaced: a." in refusal(["x", "e"], ["b", "c"])
    assert staged_ids() == {"d", "e"}
    build(["a", "b", "c"], [])
    build(["a", "b"], [], seg_accept_smaller_input=2)
    assert staged_ids() == {"c", "d", "e"}
    # Their orders may be deleted on a night when one like them changes hands.
    warehouse.rows("delete from sales where customer_id in ('a', 'b')")
    warehouse.rows("update sales set customer_id = 'f' where customer_id = 'd'")
    build(["a", "b"], [])
    assert staged_ids() == {"c", "e", "f"}


def test_online_retail_by_country(warehouse, data):
    path = data / "online_retail" / "online_retail.parquet"
    given = {"path": str(path), "columns": RETAIL_COLUMNS, "attributes": ["Country"]}
    warehouse.build(*RFM_ONLY, seg_orders=given, seg_score_by="country")

    lines = (
        pd.read_parquet(path).dropna(subset="CustomerID").sort_values(["InvoiceDate", "InvoiceNo"])
    )
    lines["id"] = lines.CustomerID.astype(float).astype(int).astype(str)
    lines["day"] = lines.InvoiceDate.dt.tz_localize(None).dt.normalize()
    lines["units"] = (lines.Quantity * lines.UnitPrice * 10_000).round().astype(int)
    history = warehouse.frame("from seg_rfm_history order by customer_id")
    for as_of in pd.to_datetime(["2011-03-31", "2011-12-09"]):
        known = lines[lines.day <= as_of]
        purchases = known[known.units >= 0].groupby("id")
        expected = pd.DataFrame(
            {
                "recency": (as_of - purchases.day.max()).dt.days,
                "frequency": purchases.InvoiceNo.nunique(),
                "country": purchases.Country.first(),
            }
        ).join(known.groupby("id").units.sum().rename("monetary"))
        is_large = expected.country.map(expected.country.value_counts()) >= 50
        groups = expected.groupby(expected.country.where(is_large, "(other)").rename("group"))
        ours = history[history.as_of_date == as_of].set_index("customer_id")
        assert len(ours) == len(expected)
        for name, members in groups:
            scores = ours.loc[members.index].assign(
                recency_score=lambda rows: 6 - rows.recency_score
            )
            assert set(scores.score_group) == {name}
            for metric in ("recency", "frequency", "monetary"):
                bins = members[metric].map(quantile_bins(members[metric]))
                assert scores[f"{metric}_score"].tolist() == bins.tolist()
    assert set(warehouse.frame("from seg_rfm_cutoffs").score_group) == {
        "United Kingdom", "Germany", "France", "(other)"
    }  # fmt: skip
