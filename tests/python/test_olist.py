"""The real Olist data set, against figures computed with pandas from the documented rules."""

from datetime import date
from decimal import Decimal


def test_customers_and_money(olist):
    assert olist.rows("select count(*), max(as_of_date) from seg_customers") == [
        (94_990, date(2018, 9, 3))
    ]
    assert olist.rows(
        "select disposition, sum(row_count), sum(amount) from seg_reconciliation"
        " group by 1 order by 1"
    ) == [
        ("counted", 98_207, Decimal("15739137.01")),
        ("excluded_status", 1_234, Decimal("269735.11")),
    ]


def test_cutoffs(olist):
    def column(name, metric):
        query = f"select {name} from seg_rfm_cutoffs where metric = '{metric}' order by score"
        return [float(value) for (value,) in olist.rows(query)]

    assert column("max_value", "recency") == [729, 388, 273, 182, 97]
    assert column("customer_count", "frequency") == [92_102, 2_652, 188, 29, 19]
    assert column("max_value", "monetary") == [55.36, 87.51, 133.05, 209.11, 13_664.08]


def test_segments(olist):
    assert dict(olist.rows("select segment, customer_count from seg_rfm_segments")) == {
        "Promising": 34_002, "New Customers": 18_599, "Cannot Lose Them": 17_640,
        "Lost customers": 7_940, "Hibernating customers": 7_905, "About To Sleep": 7_331,
        "At Risk": 781, "Need Attention": 528, "Potential Loyalist": 162, "Loyal": 68,
        "Champions": 34,
    }  # fmt: skip


def test_outliers_are_the_891_biggest_spenders(olist):
    flags = olist.frame("select is_outlier from seg_customers order by monetary desc").is_outlier
    assert flags.sum() == 891
    assert flags[:891].all()


def test_input_profile(olist):
    profile = olist.frame("from seg_input_profile").set_index("table_name")
    assert len(profile) == 9
    assert profile.row_count["geolocation"] == 1_000_163
    assert profile.duplicate_count["geolocation"] == 261_831
    assert profile.null_count["orders"] == 4_908
    assert profile.null_count["products"] == 2_448


def test_every_algorithm_labels_everyone_without_sampling(olist):
    counts = "select algorithm, count(distinct customer_id) from seg_cluster_labels group by 1"
    assert dict(olist.rows(counts)) == dict.fromkeys(["kmeans", "agglomerative", "dbscan"], 94_990)
    assert not olist.rows("from seg_cluster_evaluation where estimated like '%seeded sample%'")


def test_dbscan_admits_to_splitting_by_frequency(olist):
    notes = dict(olist.rows("select algorithm, note from seg_cluster_evaluation"))
    assert "split by frequency" in notes["dbscan"]
    assert "giant cluster" in notes["dbscan"]
    assert notes["kmeans"] is None


def test_no_warning(olist):
    assert "WARN=0" in olist.output
    assert "WARNING" not in olist.output


def test_the_default_map_is_the_published_scheme(demo, data):
    lines = (data / "segment_codes.csv").read_text().splitlines()[1:]
    published = {code: line.split(",")[0] for line in lines for code in line.split(",")[1].split()}
    ours = "select rfm_score, segment from main_seg_internal.int_seg__segment_codes"
    assert dict(demo.rows(ours)) == published
