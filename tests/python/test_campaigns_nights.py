"""Members, lists and the change feed through good nights and bad, in one made-up shop."""

import json
import time
from datetime import date
from types import SimpleNamespace

import duckdb
import pandas as pd
import pytest
import yaml

from builds import PROJECT
from example_projects import Example
from shops import random_orders

FIRST, SECOND, THIRD = "2023-10-01", "2023-10-02", "2023-10-05"
CAMPAIGNS = {
    "winback": {"where": "recency_days > 30 -- it's a comment", "size": 200},
    "007": {"control_share": 0, "rank_by": "Points", "size": 20},
    "Été 2.0": {"control_share": 0.15},
    "doomed": {"control_share": 0.5, "where": "segment = 'Never bought'"},
}
EDITED = CAMPAIGNS | {
    "winback": {"size": 100, "redraw": True},
    "doomed": {"discard": True},
    "late": {"size": 30},
}
STORES = [f"main_seg_internal.int_seg__{name}" for name in ("campaign_store", "segment_log")]
FILES = {
    "dbt_project.yml": yaml.safe_dump({"name": "shop", "profile": "shop"}),
    "packages.yml": yaml.safe_dump({"packages": [{"local": str(PROJECT)}]}),
    "profiles.yml": "shop: {target: duckdb, outputs: {duckdb: {type: duckdb, path: shop.duckdb}}}",
    "models/halves.sql": "from (values (1, '[45]..', 'Recent'), (2, '...', 'Away'))"
    " as halves(priority, pattern, segment)",
    # It runs after both stores are written and before seg_build, to fail or to hang there.
    "tests/alarm.sql": "-- {{ ref('seg_campaign_results') }}\n"
    "select 1 from range({{ env_var('ALARM', 0) }}) as numbers(n) having sum(hash(n)) > 0",
}


def open_shop(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    shop = Example(folder, project=folder).build(command="deps")
    with duckdb.connect(shop.database) as connection:
        connection.from_df(random_orders(1500, days=300)).create("orders")
        connection.execute("""
            create table people as
            select 'c' || n as customer_id, null::text as same_as, n % 7 <> 0 as can_contact,
                'c' || n || '@example.com' as email, n::text as points, 'spring' as campaign
            from range(530) as numbers(n);
            create table erased (customer_id text)
        """)
    return shop


def night(day, campaigns=None, **settings):
    return {
        "seg_orders": {"table": "orders"},
        "seg_customer_table": {"table": "people", "attributes": ["email", "points", "campaign"]},
        "seg_erased": {"table": "erased"},
        "seg_clusterings": {},
        "seg_forecast": False,
        "seg_lookback_days": 200,
        "seg_export_path": "out",
        "seg_as_of_date": day,
        "seg_campaigns": campaigns,
        **settings,
    }


def state(shop):
    lists = (shop.folder / "out" / "campaigns").glob("*.csv")
    return SimpleNamespace(
        members=shop.frame("from seg_campaign_members order by campaign, rank"),
        recipients=shop.frame("from seg_campaign_recipients order by campaign, rank"),
        results=shop.frame("from seg_campaign_results where metric = 'revenue'").set_index(
            "campaign"
        ),
        changes=shop.frame("from seg_segment_changes order by changed_on, customer_id"),
        customers=shop.frame("from seg_customers order by customer_id").set_index("customer_id"),
        segments=dict(shop.rows("select customer_id, segment from seg_rfm_customers")),
        lists={path.stem: pd.read_csv(path, dtype=str) for path in lists},
        output=shop.output,
    )


def of(frame, campaign):
    return frame[frame.campaign == campaign].reset_index(drop=True)


def kill_before_seg_build(shop, **settings):
    shop.console.unlink()
    process = shop.start(environment={"ALARM": str(10**14)}, **settings)
    try:
        while not (shop.console.exists() and "START test alarm" in shop.console.read_text()):
            assert process.is_alive(), shop.console.read_text()
            time.sleep(0.05)
    finally:
        process.kill()
        process.join()


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    shop = open_shop(tmp_path_factory.mktemp("campaigns"))
    story = SimpleNamespace(shop=shop, first=state(shop.build(**night(FIRST, CAMPAIGNS))))

    recent = story.first.customers.query("recency_days < 100").index
    members = of(story.first.members[story.first.members.customer_id.isin(recent)], "winback")
    treated, controls = (
        list(members.customer_id[members.arm == arm]) for arm in ("treatment", "control")
    )
    story.opted_out, story.erased, story.twin, story.kept_twin, story.crossed = treated[:5]
    story.control = controls[0]
    story.late_buyer = story.first.customers.query("recency_days > 150").index[0]
    shop.rows(f"""
        update people set can_contact = false where customer_id = '{story.opted_out}';
        update people set same_as = '{story.kept_twin}' where customer_id = '{story.twin}';
        update people set same_as = '{story.crossed}' where customer_id = '{story.control}';
        insert into erased values ('{story.erased}');
        insert into orders values ('{story.late_buyer}', -1, '2023-09-29', 500)
    """)
    for store in STORES:
        shop.rows(f"insert into {store} select * replace ('other' as owner) from {store}")
    moved = CAMPAIGNS | {"winback": CAMPAIGNS["winback"] | {"start_date": THIRD, "days": 7}}
    # The first night's draw must outlast the loss of the table that recorded it.
    shop.rows(f"drop table seg_build; create table {STORES[0]}_backup as from {STORES[0]}")
    story.second = state(shop.build(**night(SECOND, moved)))

    kill_before_seg_build(shop, **night(SECOND, EDITED, seg_segment_map="halves"))
    shop.build("--empty", command="run", **night(SECOND, EDITED))
    story.remapped = state(
        shop.build("--full-refresh", command="run", **night(THIRD, seg_segment_map="halves"))
    )

    shop.refusal(environment={"ALARM": "9"}, **night(THIRD, EDITED))
    story.retried = state(shop.build(command="retry", **night(THIRD, EDITED)))
    story.earlier = state(shop.build(command="run", **night(SECOND, EDITED)))

    unsent = night("2023-10-20", EDITED | {"unsent": {}, "late": {"discard": True}})
    story.partial = state(shop.build("--exclude", "seg_build+", command="run", **unsent))
    return story


def test_members_are_the_best_who_match_and_can_be_contacted(story):
    customers, members = story.first.customers, story.first.members
    wanted = customers.query("can_contact and recency_days > 30")
    winback = of(members, "winback")
    assert list(winback.customer_id) == list(
        wanted.sort_values("monetary", ascending=False, kind="stable").index[:200]
    )
    assert list(winback["rank"]) == list(range(1, 201))
    assert list(winback.segment) == list(customers.segment[winback.customer_id])
    assert set(members.drawn_on.astype(str)) == {FIRST}
    assert (winback.arm == "control").sum() == 20

    everyone = of(members, "Été 2.0")
    assert set(everyone.customer_id) == set(customers.query("can_contact").index)
    assert (everyone.arm == "control").sum() == pytest.approx(0.15 * len(everyone), abs=1)


def test_a_plain_list_is_ranked_by_the_numbers_in_a_text_column(story):
    points = story.first.customers.query("can_contact").points.astype(int)
    assert list(story.first.lists["007"].customer_id) == list(points.nlargest(20).index)
    assert "no control group" in story.first.results.verdict["007"]


def test_lists_hold_the_treatment_arm_with_its_attributes(story):
    assert set(story.first.lists) == set(CAMPAIGNS)
    sent = story.first.lists["winback"]
    treated = of(story.first.members, "winback").query("arm == 'treatment'")
    assert list(sent.customer_id) == list(treated.customer_id)
    assert list(sent.email) == list(treated.customer_id + "@example.com")
    assert (set(sent.campaign), set(sent.customer_campaign)) == ({"winback"}, {"spring"})


def test_a_result_claims_nothing_at_the_draw_but_says_what_it_could_find(story):
    result = story.first.results.loc["winback"]
    assert result.verdict == "Too early to say: the window runs from 2023-10-02 to 2023-10-31."
    assert pd.isna(result.effect) and not result.is_complete
    assert result.detectable_effect > story.first.results.detectable_effect["Été 2.0"] > 0
    assert pd.isna(story.first.results.detectable_effect["doomed"])


def test_consent_merges_and_erasure(story):
    before = story.first.members.query("customer_id != @story.erased").reset_index(drop=True)
    pd.testing.assert_frame_equal(story.second.members, before)

    gone = set(story.first.lists["winback"].customer_id) - set(
        story.second.lists["winback"].customer_id
    )
    assert gone & set(story.second.customers.index) == {story.opted_out, story.crossed}
    assert {story.erased, story.twin} <= gone
    # Who opts out stays in their arm. The erased, one of the twins and the crossed pair do not.
    counts = story.second.results.loc["winback", ["treatment_count", "control_count"]]
    assert list(counts) == [180 - 3, 20 - 1]


def test_another_owners_rows_lose_only_the_erased(story):
    for store in STORES:
        assert not story.shop.rows(f"from {store} where customer_id = '{story.erased}'")
    theirs = f"select count(customer_id) from {STORES[0]} where owner = 'other'"
    assert story.shop.value(theirs) == len(story.second.members)


def test_a_copy_of_stored_state_is_left_alone(story):
    assert story.shop.rows(f"from {STORES[0]}_backup")


def test_state_outlasts_a_kill_an_empty_run_a_full_refresh_a_new_map_and_no_setting(story):
    pd.testing.assert_frame_equal(story.remapped.members, story.second.members)
    window = story.remapped.results.loc["winback", ["start_date", "end_date"]]
    assert [day.date() for day in window] == [date(2023, 10, 5), date(2023, 10, 11)]
    kept = story.remapped.changes[story.remapped.changes.changed_on == SECOND]
    pd.testing.assert_frame_equal(kept, story.second.changes)


def test_a_retry_confirms_a_redraw_and_a_discard_and_neither_happens_twice(story):
    members = story.retried.members
    assert set(members.campaign) == set(story.earlier.lists) == set(EDITED) - {"doomed"}
    assert len(of(members, "winback")) == 100
    assert set(of(members, "winback").drawn_on.astype(str)) == {THIRD}
    pd.testing.assert_frame_equal(story.earlier.members, members)
    assert not story.shop.rows(f"from {STORES[0]} where campaign = 'doomed' and owner = 'main'")


def test_a_partial_run_changes_no_campaign_and_adds_no_change(story):
    pd.testing.assert_frame_equal(story.partial.members, story.retried.members)
    pd.testing.assert_frame_equal(story.partial.changes, story.retried.changes)
    assert "wait for a run that builds every public table" in story.partial.output
    assert story.partial.customers.segment_since.max() == pd.Timestamp("2023-10-20")


@pytest.mark.parametrize("name", ["second", "remapped", "retried"])
def test_the_feed_replays_to_the_segments(story, name):
    assert story.first.changes.empty
    today = getattr(story, name)
    segments = story.first.segments.copy()
    del segments[story.erased]
    for change in today.changes.fillna({"from_segment": "", "to_segment": ""}).itertuples():
        assert segments.pop(change.customer_id, "") == change.from_segment != change.to_segment
        if change.to_segment:
            segments[change.customer_id] = change.to_segment
    assert segments == today.segments


def test_reasons(story):
    buyers = "select customer_id from orders where order_date > '{}' and order_date <= '{}'"
    for state_, dates, otherwise in [
        (story.remapped, (SECOND, THIRD), "settings"),
        (story.retried, (SECOND, THIRD), "time"),
    ]:
        changes = state_.changes[state_.changes.changed_on == THIRD]
        has_bought = changes.customer_id.isin(story.shop.frame(buyers.format(*dates)).customer_id)
        assert set(changes.reason[has_bought]) == {"purchase"}
        assert set(changes.reason[~has_bought]) == {otherwise}
    assert story.second.changes.set_index("customer_id").reason[story.late_buyer] == "purchase"
    assert story.retried.changes.to_segment.isna().any()
    assert story.retried.changes.from_segment.isna().any()


def test_an_earlier_date_leaves_the_feed_alone(story):
    pd.testing.assert_frame_equal(story.earlier.changes, story.retried.changes)
    assert f"it has already reached {THIRD}" in story.earlier.output
    stays = ["segment_since", "previous_segment"]
    pd.testing.assert_frame_equal(story.earlier.customers[stays], story.second.customers[stays])


def test_segment_since_moves_only_for_those_who_changed(story):
    customers = story.retried.customers.dropna(subset="monetary")
    latest = story.retried.changes.drop_duplicates("customer_id", keep="last").set_index(
        "customer_id"
    )
    changed = customers.join(latest, how="inner")
    assert list(changed.segment_since) == list(changed.changed_on)
    moved = changed.dropna(subset="from_segment")
    assert list(moved.previous_segment) == list(moved.from_segment)

    others = customers.drop(changed.index)
    assert len(others) > 100
    assert others.segment_since.max() == pd.Timestamp(FIRST)
    # The history is worked out anew each night, and the late order has moved a few cut-offs.
    before = story.first.customers.segment_since[others.index]
    assert (others.segment_since == before).mean() > 0.9


def test_a_condition_that_does_not_compile_names_its_campaign_and_stores_nothing(story):
    before = story.shop.rows(f"from {STORES[0]} order by all")
    campaigns = {"fine": {}, "typo": {"where": "segmnt = 'At Risk'"}}
    output = story.shop.refusal(command="run", **night(THIRD, campaigns))
    assert output.count("seg_campaigns.typo.where does not run as a SQL condition") == 1
    assert story.shop.rows(f"from {STORES[0]} order by all") == before


def test_a_condition_on_members_who_are_not_drawn_yet_is_refused(story):
    terms = {"where": "true", "rank_by": "monetary", "size": 30, "control_share": 0.1}
    others = "customer_id not in (from main.seg_campaign_members select customer_id)"
    campaigns = {"second": terms | {"where": others}, "first": terms}
    tables = {"settled": STORES[0], "customers": "seg_customers", "dates": "seg_customers"}
    arguments = json.dumps({"campaigns": campaigns, **tables})
    flags = ("segmentation.seg_campaign_plan", "--args", arguments)
    output = story.shop.refusal(*flags, command="run-operation", **night(THIRD))
    assert "second.where reads a campaign table, which does not hold first yet" in output


@pytest.mark.parametrize(
    ("name", "terms", "message"),
    [
        ("a", {"rank_by": "spend"}, "a.rank_by must be a column of seg_customers"),
        ("a", {"where": "not can_contact) or (not can_contact"}, "a has an empty audience"),
        ("a", {"size": 9}, "a is too small for a control group: it has 9 members"),
        ("late", {"size": 31}, "late.size has changed from 30 since the members were drawn"),
        ("late", {"start_date": THIRD}, f"late.start_date must be after {THIRD}"),
        ("Late", {}, "must differ from late by more than its capitals"),
        ("a", {"control_share": 10}, "a.control_share must be under 1"),
        ("../a", {}, "must be safe as a file name"),
    ],
)
def test_refusals(story, name, terms, message):
    """Each check runs on the shop as it stands, which is far quicker than a build."""
    late = {"where": "true", "rank_by": "expected_revenue", "size": 30, "control_share": 0.1}
    arguments = {"campaigns": {name: late | terms}}
    if message.endswith(("under 1", "file name")):
        macro, arguments["setting"] = "seg_check_campaigns", "seg_campaigns"
    else:
        macro = "seg_campaign_plan"
        arguments |= {"settled": STORES[0], "customers": "seg_customers", "dates": "seg_customers"}
    flags = (f"segmentation.{macro}", "--args", json.dumps(arguments))
    assert message in story.shop.refusal(*flags, command="run-operation", **night(THIRD))
