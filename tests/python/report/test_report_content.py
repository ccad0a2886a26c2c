import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pages import charts, content, edited_copy, report_of, words

from dbt_segmentation.report import privacy, write_report
from dbt_segmentation.report.colours import Painter
from dbt_segmentation.report.scales import Scale
from dbt_segmentation.report.warehouse import Row


@pytest.fixture(scope="module")
def page(demo, tmp_path_factory):
    return report_of(demo, tmp_path_factory.mktemp("report"))


def test_the_overview_gives_the_totals_and_owns_up_to_the_demo(demo, page):
    ((customers, revenue),) = demo.rows("select count(*), sum(monetary) from seg_rfm_customers")
    assert f"<dd>{customers:,}</dd>" in content(page)
    assert f"<dd>{revenue:,.0f}</dd>" in content(page)
    assert "the data is made up" in content(page)
    assert "of customers bought only once" not in content(page)


def test_olist_starts_with_its_one_time_buyers(olist, tmp_path):
    page = report_of(olist, tmp_path)
    opening = words(page, "<h2>In brief", "</section>")
    assert "94,990" in opening
    assert "97% of customers bought only once" in opening
    assert "seg_one_time_segment_map" in opening
    assert "could hardly tell who would buy" in opening
    assert "1,234 input rows, worth 270,000" in content(page)
    assert "made up" not in content(page)
    assert not re.search("[0-9a-f]{32}", content(page))


def test_histograms_count_every_customer_in_the_right_bar(demo, page):
    (views,) = charts(page)["Distributions and cut-offs"]
    orders = demo.frame("select frequency from seg_rfm_customers")["frequency"]
    assert [sum(view["traces"][0]["y"]) for view in views] == [len(orders)] * 3
    assert views[1]["traces"][0]["y"][:3] == [(orders == count).sum() for count in (1, 2, 3)]


def test_a_cluster_keeps_its_colour(page):
    found = charts(page)
    colours = found["Clusters by size"][0][0]["traces"][0]["marker"]["colors"]
    assert len(set(colours)) == len(colours) > 1
    for title in ("In two dimensions", "In three dimensions"):
        *points, centroids = found[title][0][0]["traces"]
        assert [trace["marker"]["color"] for trace in points] == colours
        assert centroids["marker"]["color"] == colours
    assert [
        each["fillcolor"] for each in found["How well customers fit"][0][0]["traces"]
    ] == colours


def test_the_sample_holds_the_customers_own_values(demo):
    sampled = demo.frame("from seg_cluster_sample where feature = 'monetary'")
    spend = demo.frame("from seg_rfm_customers").set_index("customer_id")["monetary"]
    assert sampled.set_index("customer_id")["number_value"].to_dict() == pytest.approx(
        spend.to_dict()
    )


def test_the_sample_is_bounded_and_fair(olist):
    ((size, recency),) = olist.rows(
        "select count(*), avg(number_value) from seg_cluster_sample where feature = 'recency_days'"
    )
    assert size == 5000
    # Three standard errors.
    assert recency == pytest.approx(
        olist.value("select avg(recency_days) from seg_rfm_customers"), abs=6.5
    )


def test_names_and_rules_do_not_quote_a_customer(demo, tmp_path):
    common_id = demo.value("select min(customer_id) from seg_rfm_customers")
    script = f"""
        update seg_features set is_feature = true where feature = 'segment';
        update seg_cluster_sample set text_value = 'rare-code'
        where feature = 'segment' and customer_id = '{common_id}';
        update seg_clusters set cluster_name = 'mostly rare-code', rule = 'monetary > 4321.5'
        where cluster_id = 2;
        update seg_clusters set cluster_name = 'spend about 98765', rule = 'a = ''rare-code'''
        where cluster_id = 3;
        update seg_rfm_segments set description = 'spent -55.31 to 13,614';
        insert into seg_cluster_breakdown
        select 'rfm', 'kmeans', 1, 'segment', value, holders, 0
        from (values ('rare-code', 9), ('shared-code', 10), ('all@example.com', 99),
            ('{common_id}', 99)) as added(value, holders)
    """
    text = content(report_of(demo, tmp_path, script))
    for shown in ("shared-code", "spend about 98,800", "spent -55.4 to 13,700"):
        assert shown in text
    ids = [id_ for (id_,) in demo.rows("select customer_id from seg_rfm_customers")]
    assert [each for each in ["rare-code", "example.com", "4321.5", *ids] if each in text] == []


@pytest.mark.parametrize(
    ("rule", "is_public"),
    [
        ("spend > 12500 and share <= 0.125", True),
        ("\"Spend 2023\" > 5 and spend_20234 > 5 and town in ('O''Hare', 'Zone 12345')", True),
        ("joined <= 2019", True),
        ("joined <= 2018", False),
        ("phone <= 5550123", False),
        ("spend > -10.25", False),
        ("town in ('O''Hare', 'Tiny')", False),
    ],
)
def test_which_rules_may_be_shown(rule, is_public):
    assert privacy.is_public_rule(rule, {"O'Hare", "Zone 12345"}, {"2019"}) == is_public


@pytest.mark.parametrize(
    ("emptied", "gone", "kept"),
    [
        ("seg_(rfm_|segment_products)", "Behind the scores", "Cluster sizes"),
        ("seg_(cluster|feature|dendrogram)", "Clusters: rfm", "Behind the scores"),
        ("seg_rfm_(backtest|transitions)", "Over time", "Segments by size"),
        ("seg_(cluster(s|_[^e])|dendrogram)", "Behind the clusters", "found no clusters"),
    ],
)
def test_sections_without_data_are_left_out(demo, page, tmp_path, emptied, gone, kept):
    tables = [name for (name,) in demo.rows("show tables") if re.match(emptied, name)]
    text = content(report_of(demo, tmp_path, "".join(f"delete from {name};" for name in tables)))
    assert gone in content(page)
    assert gone not in text
    assert kept in text


@pytest.mark.parametrize(
    ("listed", "order"),
    [
        (None, ["kmeans", "agglomerative", "brand_new"]),
        ({"brand_new": None, "kmeans": {}}, ["brand_new", "kmeans", "agglomerative"]),
    ],
)
def test_methods_come_from_the_tables_in_the_settings_order(demo, tmp_path, listed, order):
    tables = demo.rows(
        "select table_name from duckdb_columns() "
        "where column_name = 'algorithm' and schema_name = 'main'"
    )
    script = "".join(
        f"update {table} set algorithm = 'brand_new' where algorithm = 'dbscan';"
        for (table,) in tables
    )
    settings = json.loads(demo.value("select settings from seg_build"))
    settings["seg_clusterings"]["rfm"]["algorithms"] = listed
    script += f"update seg_build set settings = '{json.dumps(settings)}'"
    assert re.findall(r"Method: (\w+)", content(report_of(demo, tmp_path, script))) == order


def test_a_frozen_model_is_called_so(demo, page, tmp_path):
    frozen = report_of(demo, tmp_path, "update seg_cluster_evaluation set is_frozen = true")
    assert "The model is frozen" in content(frozen)
    assert "The model is frozen" not in content(page)


def test_a_million_customers_make_the_file_no_larger(demo, page, tmp_path):
    script = "".join(
        f"""
        insert into {table}
        select original.* replace (customer_id || copy as customer_id)
        from {table} as original, range(202) as copies(copy);
        """
        for table in ("seg_rfm_customers", "seg_cluster_labels")
    )
    large = report_of(demo, tmp_path, script)
    assert sum(charts(large)["Distributions and cut-offs"][0][0]["traces"][0]["y"]) > 1_000_000
    assert large.stat().st_size < min(10_000_000, 1.01 * page.stat().st_size)


def test_the_tables_are_found_in_a_host_projects_schema(demo, page, tmp_path):
    script = 'create schema "Our ""Marts""";' + "".join(
        f'create table "Our ""Marts""".{name} as from {name}; drop table main.{name};'
        for (name,) in demo.rows("show tables")
    )
    write_report(edited_copy(demo, tmp_path, script), tmp_path / "moved.html")
    assert charts(tmp_path / "moved.html") == charts(page)


@given(st.dictionaries(st.integers(-1, 60), st.integers(1, 10) | st.integers(1, 9999), min_size=1))
def test_every_cluster_is_drawn_once_in_few_distinct_colours(sizes):
    total = sum(sizes.values())
    clusters = [
        Row(cluster_id=id_, cluster_name="", customer_count=size, customer_share=size / total)
        for id_, size in sizes.items()
    ]
    painter = Painter()
    for labels in (list(sizes), list(sizes)[::-1], []):
        groups = painter.groups(clusters, labels)
        assert sorted(id_ for group in groups for id_ in group.ids) == sorted(sizes)
        assert len({group.key.colour for group in groups}) == len(groups) <= 14


@given(st.lists(st.integers(-(10**9), 10**9), min_size=1), st.booleans(), st.booleans())
def test_bins_hold_every_value(numbers, is_log, is_whole):
    values = np.array(numbers) / (1 if is_whole else 100)
    scale = Scale("", values.min(), values.max(), is_log, is_whole).widened()
    assert np.histogram(values, scale.edges())[0].sum() == len(values)
    assert len(scale.edges()) <= 33
