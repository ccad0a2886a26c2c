"""Models, sources and tables go straight into SQL, in a host project as people configure one."""

import json
from datetime import datetime

import pytest
import yaml

from builds import LEDGER_ONLY, PROJECT, Warehouse
from example_projects import copy_example, hide_library

STAGED = ("--select", "+stg_seg__orders")
SQL_ONLY = {"seg_clusterings": {}, "seg_forecast": False}


def edit(project, name, **entries):
    path = project / name
    path.write_text(yaml.safe_dump(yaml.safe_load(path.read_text()) | entries))


def nodes(warehouse):
    return json.loads((warehouse.folder / "target" / "manifest.json").read_text())["nodes"]


def test_text_is_read_if_plain_and_otherwise_names_parse_text(warehouse):
    warehouse.rows("""
        create table "Sales" as from (values
            (' A@B.c ', '2024-03-04T15:00:00Z', '1.5'), ('17850.0', '2024-03-04 12:00', 'NA'),
            ('="007"', '2024-02-29 10:00:00 -0500', '-2e1'), ('12.000', 'null', '1.234')
        ) as sales(customer_id, order_date, amount)
    """)
    settings = {"seg_time_zone": "America/Sao_Paulo", **SQL_ONLY}
    staged = "select customer_id, ordered_at, amount::double from main_seg_internal.stg_seg__orders"
    expected = [
        ("a@b.c", datetime(2024, 3, 4, 12), 1.5),
        ("17850", datetime(2024, 3, 4, 12), None),
        ("007", datetime(2024, 2, 29, 12), -20),
        ("12.000", None, 1.234),
    ]
    assert (
        warehouse.build(*STAGED, seg_orders={"table": "Sales"}, **settings).rows(staged) == expected
    )

    warehouse.rows("insert into sales values ('z', '13/04/2024', '$1,200.50')")
    output = warehouse.refusal(*STAGED, seg_orders={"table": "sales"}, **settings)
    assert 'cannot be read as an ISO date, such as "13/04/2024"' in output
    assert "seg_orders.parse_text" in output
    warehouse.build(*STAGED, seg_orders={"table": "sales", "parse_text": True}, **settings)
    assert warehouse.rows(staged) == [*expected, ("z", datetime(2024, 4, 13), 1200.5)]


@pytest.mark.parametrize(
    ("customer", "amount", "words"),
    [("'1.23457E+11'", "1", "has ruined"), ("1", "'1.234'", "seg_orders.decimal_separator")],
)
def test_values_that_would_be_misread(warehouse, customer, amount, words):
    warehouse.rows(
        f"create table sales as select {customer} as customer_id, {amount} as amount,"
        " current_date as order_date"
    )
    assert words in warehouse.refusal(*STAGED, seg_orders={"table": "sales"}, **SQL_ONLY)


def test_a_host_without_the_library_and_with_views_by_default(tmp_path):
    host = copy_example("host_project", tmp_path)
    hide_library(host, installed=[])
    edit(host.project, "dbt_project.yml", models={"+materialized": "view"})
    host.build("--warn-error", **SQL_ONLY)

    ours = [node for node in nodes(host).values() if node["package_name"] == "segmentation"]
    models = [node for node in ours if node["resource_type"] == "model"]
    assert {node["language"] for node in models} == {"sql"}
    views = {node["name"] for node in models if node["config"]["materialized"] == "view"}
    assert "int_seg__erased_ids" in views and "int_seg__accepted_input" not in views
    assert not [node for node in models if "olist" in node["name"]]
    public = {path.stem for path in (PROJECT / "models").glob("*/seg_*.sql")}
    assert set(host.frame("from duckdb_tables() where schema_name = 'main'").table_name) >= public
    assert host.value("select count(*) from seg_customers") > 0


def test_a_host_with_tables_by_default_stores_no_erased_id(tmp_path):
    host = copy_example("host_project", tmp_path)
    edit(host.project, "dbt_project.yml", models={"+materialized": "table"})
    host.rows("create table requests as select 'to-be-erased' as customer_id")
    host.build(*STAGED, seg_erased={"table": "requests"}, **SQL_ONLY)

    ours = "select table_name from duckdb_tables() where schema_name = 'main_seg_internal'"
    search = "from main_seg_internal.{} as t where contains(t::text, 'to-be-erased')"
    assert host.rows(search.format("int_seg__erased_ids"))
    assert [name for (name,) in host.rows(ours) if host.rows(search.format(name))] == []


def test_another_packages_model_and_a_dbt_source(tmp_path):
    host = copy_example("host_project", tmp_path)
    shop = host.project / "dbt_packages" / "shop"
    (shop / "models").mkdir(parents=True)
    (shop / "dbt_project.yml").write_text("name: shop")
    (shop / "models" / "sales.sql").write_text(
        "select 'a' as customer_id, date '2024-01-01' as order_date, 5 as amount"
    )
    (host.project / "models" / "sources.yml").write_text(
        "sources: [{name: till, schema: main, tables: [{name: sales}]}]"
    )
    for given, parent in [
        ({"model": "sales", "package": "shop"}, "model.shop.sales"),
        ({"source": "till.sales"}, "source.host_project.till.sales"),
    ]:
        host.build(*LEDGER_ONLY, seg_orders=given, **SQL_ONLY)
        assert host.rows("select customer_id, monetary from seg_rfm_customers") == [("a", 5)]
        assert parent in nodes(host)["model.segmentation.stg_seg__orders"]["depends_on"]["nodes"]


def test_dev_beside_prod_and_deferred_to_it(tmp_path):
    """The project gives custom schemas as they are, so both targets share the internal one."""
    prod = copy_example("host_project", tmp_path / "host")
    outputs = {
        name: {"type": "duckdb", "path": "warehouse.duckdb", "schema": schema}
        for name, schema in [("duckdb", "main"), ("dev", "dev"), ("ci", "ci")]
    }
    edit(prod.project, "profiles.yml", host_project={"target": "duckdb", "outputs": outputs})
    (prod.project / "macros").mkdir()
    (prod.project / "macros" / "schemas.sql").write_text(
        "{% macro generate_schema_name(name, node) -%}"
        "{{ name if name and target.name != 'ci' else target.schema }}{%- endmacro %}"
    )
    frozen = {"seg_clusterings": {"rfm": {"refit": False, "algorithms": {"kmeans": {"k": 3}}}}}
    labels = "select customer_id, cluster_id from {}.seg_cluster_labels order by 1"
    before = prod.build(**frozen).rows(labels.format("main"))

    other = {"seg_clusterings": {"rfm": {"refit": True, "algorithms": {"kmeans": {"k": 2}}}}}
    prod.build("--target", "dev", "--select", "+int_seg__fits", **other)
    assert prod.build(**frozen).rows(labels.format("main")) == before
    owners = "select distinct owner from seg_internal.int_seg__accepted_input order by 1"
    assert prod.rows(owners) == [("dev",), ("main",)]

    ci = Warehouse(tmp_path, prod.project)
    state = ("--defer", "--state", str(prod.folder / "target"))
    ci.build("--target", "ci", *state, "--select", "int_seg__fits+", **frozen)
    assert prod.rows(labels.format("ci")) == before
    assert prod.value("select is_frozen from ci.seg_cluster_evaluation")
