"""The default build: its tables as a BI tool meets them, its figures against other libraries."""

import re
import subprocess
import tomllib

import numpy as np
import pytest
import yaml
from scipy import stats
from sklearn import metrics
from sklearn.preprocessing import StandardScaler

from builds import PROJECT

FEATURES = ["recency_days", "frequency", "monetary"]


def test_it_says_that_it_is_made_up_and_warns_of_nothing(demo):
    assert "made-up demo shop" in demo.output
    assert "WARN=0" in demo.output
    assert "WARNING" not in demo.output
    assert demo.value("select is_demo from seg_build")
    assert demo.value("select count(*) from seg_rfm_segments where suggested_action <> ''") == 11


def test_every_public_model_is_a_described_table(demo):
    models = {path.stem for path in (PROJECT / "models").glob("*/seg_*.sql")}
    assert set(demo.frame("from duckdb_tables() where schema_name = 'main'").table_name) == models
    assert not demo.rows(
        "from duckdb_columns() where schema_name = 'main' and not internal and comment is null"
    )


def test_the_file_opens_in_duckdb_1_4(demo):
    script = (
        "import duckdb, sys; c = duckdb.connect(sys.argv[1], read_only=True);"
        "[c.sql(f'from {name}').fetchall() for (name,) in c.sql('show tables').fetchall()];"
        "print(duckdb.__version__, c.sql('select count(*) from seg_customers').fetchone()[0])"
    )
    command = [
        "uv",
        "run",
        "--isolated",
        "--no-project",
        "--with",
        "duckdb==1.4.*",
        "python",
        "-c",
        script,
    ]
    output = subprocess.check_output([*command, demo.database], text=True, cwd=demo.folder)
    version, count = output.split()
    assert version.startswith("1.4")
    assert int(count) == demo.value("select count(*) from seg_customers")


def test_the_package_and_the_library_have_one_version(demo):
    library = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["version"]
    package = yaml.safe_load((PROJECT / "dbt_project.yml").read_text())["version"]
    assert demo.value("select version from seg_build") == library == package


@pytest.fixture(scope="module")
def customers(demo):
    return demo.frame(
        "from seg_rfm_customers join seg_cluster_points using (customer_id)"
        " join seg_cluster_labels using (customer_id) where algorithm = 'kmeans'"
    )


def test_coordinates_are_logged_fenced_and_scaled(customers):
    values = customers[FEATURES]
    logged = values.apply(
        lambda column: np.log1p(column) if abs(stats.skew(column)) > 1 else column
    )
    low, high = logged.quantile(0.05), logged.quantile(0.95)
    is_inside = ((logged >= 2.5 * low - 1.5 * high) & (logged <= 2.5 * high - 1.5 * low)).all(
        axis=1
    )
    assert customers.is_fitted.tolist() == is_inside.tolist()
    expected = StandardScaler().fit(logged[is_inside]).transform(logged)
    np.testing.assert_allclose(np.stack(customers.coordinates), expected, atol=1e-9)


def test_measures(demo, customers):
    fitted = customers[customers.is_fitted]
    points, labels = np.stack(fitted.coordinates), fitted.cluster_id
    ours = demo.frame("from seg_cluster_evaluation where algorithm = 'kmeans'").iloc[0]
    assert ours.silhouette == pytest.approx(metrics.silhouette_score(points, labels), abs=1e-3)
    assert ours.davies_bouldin == pytest.approx(metrics.davies_bouldin_score(points, labels))
    assert ours.calinski_harabasz == pytest.approx(metrics.calinski_harabasz_score(points, labels))
    assert ours.inertia == pytest.approx((fitted.distance**2).sum(), rel=1e-4)


def test_features_profiles_and_correlations(demo, customers):
    money = demo.frame("from seg_features where feature = 'monetary'").iloc[0]
    assert money.skewness == pytest.approx(stats.skew(customers.monetary))
    test = stats.skewtest(np.log1p(customers.monetary))
    assert (money.skew_statistic_after, money.skew_p_value_after) == pytest.approx(tuple(test))

    ours = demo.frame(
        "from seg_cluster_profiles where algorithm = 'kmeans'"
        " and feature = 'monetary' order by cluster_id"
    )
    theirs = customers.groupby("cluster_id").monetary
    np.testing.assert_allclose(ours.upper_quartile, theirs.quantile(0.75))
    np.testing.assert_allclose(ours.relative_importance, theirs.mean() / customers.monetary.mean())

    correlations = customers[FEATURES].corr()
    pairs = demo.rows("select feature_a, feature_b, correlation from seg_feature_correlations")
    assert [value for *_, value in pairs] == pytest.approx(
        [correlations[a][b] for a, b, _ in pairs]
    )
    assert len(pairs) == 6

    breakdown = (
        "select cluster_id, value, customer_count from seg_cluster_breakdown"
        " where algorithm = 'kmeans' and feature = 'segment'"
    )
    assert {(cluster, value): count for cluster, value, count in demo.rows(breakdown)} == (
        customers.groupby(["cluster_id", "segment"]).size().to_dict()
    )


def test_clusters_are_numbered_largest_first(demo):
    for _, clusters in demo.frame(
        "from seg_clusters where cluster_id > 0 order by cluster_id"
    ).groupby("algorithm"):
        assert clusters.cluster_id.tolist() == list(range(1, len(clusters) + 1))
        assert clusters.customer_count.is_monotonic_decreasing


def test_the_queries_for_nightly_runs(demo):
    page = (PROJECT / "docs" / "production.md").read_text()
    campaign, left, at_risk = (
        demo.frame(query) for query in re.findall("```sql\n(.*?)```", page, re.S)[-3:]
    )
    customers = demo.frame("from seg_rfm_customers").set_index("customer_id")
    slipping = customers[customers.segment.isin(["At Risk", "Cannot Lose Them"])]

    assert set(campaign.customer_id) == set(slipping.index)
    assert campaign.monetary.is_monotonic_decreasing
    november = demo.frame(
        "from seg_rfm_history where as_of_date = '2025-11-30' and segment = 'Champions'"
    )
    assert (
        set(left.customer_id)
        == set(november.customer_id) - set(customers.index[customers.segment == "Champions"])
        != set()
    )
    assert at_risk.revenue.sum() == pytest.approx(slipping.monetary.sum())
