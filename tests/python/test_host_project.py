"""The package as another dbt project sees it, through examples/host_project."""

import json
import re
from importlib.metadata import version

import pandas as pd
import pytest
import yaml

from builds import PROJECT, RFM_ONLY
from example_projects import copy_example, hide_library

HOST = PROJECT / "examples" / "host_project"
# The first models of any build, which are the ones that check the settings and the library.
CHECKS_ONLY = ("--select", "+int_seg__settings")


def nodes_run(warehouse):
    """The manifest's entries for what the latest build ran."""
    target = warehouse.folder / "target"
    manifest = json.loads((target / "manifest.json").read_text())
    nodes = manifest["nodes"] | manifest["unit_tests"]
    results = json.loads((target / "run_results.json").read_text())["results"]
    ran = [nodes[result["unique_id"]] for result in results]
    return [node for node in ran if node["resource_type"] != "operation"]


def public_tables(folder):
    """The public tables with the tag seg_<folder>, or all of them for a dot."""
    pages = (PROJECT / "models").glob("*/seg_*.yml")
    return {page.stem for page in pages if folder == "." or f"[seg_{folder}]" in page.read_text()}


def tables_in_main(warehouse):
    query = "select table_name from information_schema.tables where table_schema = 'main'"
    return {name for (name,) in warehouse.rows(query)}


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    return copy_example("host_project", tmp_path_factory.mktemp("host")).build("--warn-error")


@pytest.fixture
def new_host(tmp_path):
    return copy_example("host_project", tmp_path)


def test_three_clusters_with_a_plain_profile(host):
    profile = yaml.safe_load((host.project / "profiles.yml").read_text())
    assert set(profile["host_project"]["outputs"]["duckdb"]) == {"type", "path"}
    assert host.rows(
        "select algorithm, cluster_id from seg_clusters where clustering = 'rfm' order by all"
    ) == [("kmeans", 1), ("kmeans", 2), ("kmeans", 3)]


def test_the_hosts_orders_are_scored_and_not_the_demo(host):
    paid = pd.read_csv(HOST / "seeds" / "made_up_orders.csv").query("state == 'paid'")
    expected = paid.groupby("buyer_id").total_cents.agg(["size", "sum"])
    assert host.rows(
        "select customer_id, frequency, monetary * 100 from seg_rfm_customers order by 1"
    ) == list(expected.itertuples(name=None))
    assert host.value("select is_demo from seg_build") is False


def test_the_hosts_map_names_the_segments(host):
    rules = pd.read_csv(HOST / "seeds" / "segment_map.csv").sort_values("priority")
    scored = host.rows("select rfm_score, segment from seg_rfm_customers")
    assert {segment for _, segment in scored} == set(rules.segment)
    for code, segment in scored:
        matching = (rule for rule in rules.itertuples() if re.fullmatch(rule.pattern, code))
        assert segment == next(matching).segment


def test_a_feature_model_reads_rfm(host):
    assert host.rows(
        "select customer_id from seg_cluster_labels where clustering = 'habits' order by 1"
    ) == host.rows("select customer_id from seg_rfm_customers order by 1")


def test_nothing_can_clash_with_the_hosts_names(host):
    own = {"made_up_orders", "segment_map", "orders", "customer_habits", "customers"}
    assert tables_in_main(host) == own | public_tables(".")
    ours = [node["name"] for node in nodes_run(host) if node["package_name"] == "segmentation"]
    assert ours
    assert [name for name in ours if not re.search(r"(^|_)seg_", name)] == []


def test_every_public_table_is_behind_the_gate(host):
    parents = json.loads((host.folder / "target" / "manifest.json").read_text())["parent_map"]
    guarded = {"model.segmentation.int_seg__accepted_input"}
    while found := {node for node, own in parents.items() if guarded & set(own)} - guarded:
        guarded |= found
    assert {f"model.segmentation.{table}" for table in public_tables(".")} <= guarded


def test_our_unit_tests_stay_out(host):
    assert {node["resource_type"] for node in nodes_run(host)} == {"seed", "model", "test"}


def test_tags_mark_our_parts(host):
    nodes = nodes_run(host)
    for node in nodes:
        assert ("segmentation" in node["tags"]) == (node["package_name"] == "segmentation")
    models = [node for node in nodes if node["resource_type"] == "model"]
    for tag, folder in [("seg_rfm", "rfm"), ("seg_clusters", "clusters")]:
        assert {node["name"] for node in models if tag in node["tags"]} == public_tables(folder)


def test_rfm_builds_alone(new_host):
    new_host.build("--warn-error", *RFM_ONLY)
    own = {"made_up_orders", "segment_map", "orders", "seg_forecasts"}
    assert tables_in_main(new_host) == own | public_tables("rfm")
    assert "int_seg__fits" not in {node["name"] for node in nodes_run(new_host)}


def test_no_input_names_the_setting(new_host):
    output = new_host.refusal(seg_orders=None, seg_clusterings=None)
    assert "has no input. Add seg_orders" in output
    assert tables_in_main(new_host) & public_tables(".") == set()


@pytest.mark.parametrize(
    ("installed", "complaint"),
    [([], "it is not installed"), (["0.0.1"], "version 0.0.1 is installed")],
    ids=["missing", "mismatched"],
)
def test_a_wrong_library_names_the_command(new_host, installed, complaint):
    hide_library(new_host, installed)
    output = new_host.refusal(*CHECKS_ONLY)
    assert f"at version {version('dbt-segmentation')}, but {complaint}" in output
    assert re.search(r"pip install .*dbt_packages/segmentation", output)
