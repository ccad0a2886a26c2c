"""Read a clustering for drawing, with nothing in it that names a customer."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dbt_segmentation.report import privacy, text
from dbt_segmentation.report.colours import Group, Painter
from dbt_segmentation.report.page import Key
from dbt_segmentation.report.scales import Scale
from dbt_segmentation.report.warehouse import Row, Warehouse

_FIRST_YEAR, _LAST_YEAR = 1800, 2100


@dataclass(frozen=True)
class Result:
    """One method's clusters."""

    evaluation: Row
    groups: Sequence[Group]
    profiles: dict[tuple[int, str], Row]
    # For each column, the customers with each value in each cluster.
    breakdown: dict[str, Counter[tuple[str | None, int]]]

    @property
    def algorithm(self) -> str:
        return str(self.evaluation.algorithm)

    @property
    def legend(self) -> list[Key]:
        return [group.key for group in self.groups]

    @property
    def unfolded(self) -> list[Group]:
        """The groups that have a profile. Quartiles of several clusters cannot be merged."""
        return [group for group in self.groups if len(group.clusters) == 1]

    @property
    def places(self) -> dict[int, int]:
        """Each cluster's place among the groups."""
        return {id_: place for place, group in enumerate(self.groups) for id_ in group.ids}

    def value_counts(self, feature: Row) -> Counter[str | None]:
        """The customers with each of a column's values, over all clusters."""
        totals: Counter[str | None] = Counter()
        for (value, _), count in self.breakdown.get(feature.feature, {}).items():
            totals[value] += count
        return totals


@dataclass(frozen=True)
class Sample:
    """The sampled customers, in one order: by column, by plot axis and by method."""

    values: dict[str, list[Any]]
    positions: dict[str, list[Any]]
    labels: dict[str, list[Any]]
    silhouettes: dict[str, list[Any]]


@dataclass(frozen=True)
class Clustering:
    name: str
    warehouse: Warehouse
    # The rows of seg_features, each with a `title` and a `scale`.
    features: Sequence[Row]
    results: Sequence[Result]
    # The evaluations of methods that gave no labels.
    failures: Sequence[Row]
    # Left out of the features, and so of every chart.
    id_columns: set[str]
    sample: Sample

    def table(self, name: str, order: str) -> list[Row]:
        return _table(self.warehouse, name, self.name, order)

    @property
    def numbers(self) -> list[Row]:
        """The numeric columns that vary."""
        return [row for row in self.features if not row.is_text and row.min != row.max]


def read_clusterings(warehouse: Warehouse) -> list[Clustering]:
    names = warehouse.rows(
        "select distinct clustering from seg_cluster_evaluation order by clustering <> 'rfm', 1"
    )
    return [_read_clustering(warehouse, row.clustering) for row in names]


def _table(warehouse: Warehouse, table: str, clustering: str, order: str) -> list[Row]:
    return warehouse.rows(
        f"from {table} where clustering = $name order by {order}", name=clustering
    )


def _read_clustering(warehouse: Warehouse, name: str) -> Clustering:
    settings = (warehouse.settings["seg_clusterings"] or {}).get(name) or {}
    sample = _read_sample(warehouse, name)
    id_columns = privacy.id_columns(warehouse, name)
    features = _table(warehouse, "seg_features", name, "position")
    features = [row for row in features if row.feature not in id_columns]
    titles = {
        "recency_days": "Days away",
        "frequency": warehouse.frequency_title,
        "monetary": "Spend",
    }
    is_rfm = {row.feature for row in features} >= titles.keys()
    for row in features:
        row.title = titles.get(row.feature, row.feature) if is_rfm else row.feature
        values = sample.values[row.feature]
        row.scale = _scale(row, [] if row.is_text else values)
        if not row.is_text:
            values[:] = [value and row.scale.rounded(value) for value in values]

    # As the settings list them. Otherwise k-means leads, because its clusters are the steadiest.
    listed = {method: place for place, method in enumerate(settings.get("algorithms") or ())}
    evaluations = _table(
        warehouse, "seg_cluster_evaluation", name, "algorithm <> 'kmeans', algorithm"
    )
    evaluations.sort(key=lambda row: listed.get(row.algorithm, len(listed)))

    public = privacy.public_values(warehouse, name)
    clusters = _table(warehouse, "seg_clusters", name, "cluster_id")
    _censor(clusters, features, sample, public, settings.get("names") or {})
    painter, results = Painter(), []
    for evaluation in evaluations:
        own = [row for row in clusters if row.algorithm == evaluation.algorithm]
        groups = painter.groups(own, sample.labels.get(evaluation.algorithm, []))
        results.append(_read_result(warehouse, evaluation, groups, features, public))
    failures = [result.evaluation for result in results if not result.groups]
    results = [result for result in results if result.groups]
    return Clustering(name, warehouse, features, results, failures, id_columns, sample)


def _scale(feature: Row, values: Sequence[float | None]) -> Scale:
    low, high = feature.min or 0.0, feature.max or 0.0
    is_whole = all(value.is_integer() for value in [low, high, *values] if value)
    is_year = is_whole and low >= _FIRST_YEAR and high <= _LAST_YEAR
    years = privacy.shared(values) if is_year else None
    return Scale(feature.title, low, high, feature.transform == "log", is_whole, years).widened()


def _censor(
    clusters: Sequence[Row],
    features: Sequence[Row],
    sample: Sample,
    public: set[tuple[str, str]],
    own_names: Mapping[str, str],
) -> None:
    """A cluster's name and rule quote its members' values."""
    texts = {value for _, value in public}
    private = {
        value
        for row in features
        if row.is_text and row.is_feature
        for value in sample.values[row.feature]
        if value and (row.feature, value) not in public
    }
    years = {f"{year:.0f}" for row in features for year in row.scale.years or ()}
    labels = [*texts, *(row.feature.replace("_", " ") for row in features)]
    kept = years.union(*map(privacy.numbers_in, labels))
    for cluster in clusters:
        if cluster.cluster_name not in own_names.values():
            is_private = privacy.quotes_any(cluster.cluster_name, private)
            name = privacy.round_numbers(cluster.cluster_name, kept)
            cluster.cluster_name = "(name withheld)" if is_private else name
        cluster.is_rule_public = privacy.is_public_rule(cluster.rule or "", texts, years)


def _read_result(
    warehouse: Warehouse,
    evaluation: Row,
    groups: Sequence[Group],
    features: Sequence[Row],
    public: set[tuple[str, str]],
) -> Result:
    def table(name: str) -> list[Row]:
        return warehouse.rows(
            f"from {name} where clustering = $clustering and algorithm = $algorithm order by all",
            clustering=evaluation.clustering,
            algorithm=evaluation.algorithm,
        )

    def is_shown(feature: Row, value: str) -> bool:
        if feature.is_text or value == privacy.HIDDEN:
            return (feature.feature, value) in public
        return bool(feature.scale.rounded(float(value)) == float(value))

    by_name = {row.feature: row for row in features}
    breakdown: dict[str, Counter[tuple[str | None, int]]] = defaultdict(Counter)
    for row in table("seg_cluster_breakdown"):
        if feature := by_name.get(row.feature):
            value = row.value if not row.value or is_shown(feature, row.value) else privacy.HIDDEN
            breakdown[row.feature][value, row.cluster_id] += row.customer_count
    profiles = {(row.cluster_id, row.feature): row for row in table("seg_cluster_profiles")}
    return Result(evaluation, groups, profiles, dict(breakdown))


def _read_sample(warehouse: Warehouse, name: str) -> Sample:
    """Ids stay in the database: customers are numbered in an order that is as good as random, so
    that the first few are a sample too."""

    def sampled(table: str, columns: str) -> list[Row]:
        return warehouse.rows(
            f"""
            with sample as (
                select
                    customer_id,
                    row_number() over (order by md5('report' || customer_id)) - 1 as place,
                    count(*) over () as size
                from seg_cluster_sample where clustering = $name group by customer_id
            )
            select any_value(size) as size, list(place) as places, {columns}
            from {table} inner join sample using (customer_id)
            where clustering = $name
            group by all
            having count(*) > 0
            """,
            name=name,
        )

    def arranged(row: Row, column: str) -> list[Any]:
        found = dict(zip(row.places, getattr(row, column), strict=True))
        return [found.get(place) for place in range(row.size)]

    cells = sampled(
        "seg_cluster_sample", "feature, list(number_value) as numbers, list(text_value) as texts"
    )
    points = sampled("seg_cluster_points", "list(x) as x, list(y) as y, list(z) as z")
    labels = sampled(
        "seg_cluster_labels",
        "algorithm, list(cluster_id) as ids, list(if(is_fitted, silhouette, null)) as silhouettes",
    )
    values = {
        row.feature: arranged(row, "texts" if row.numbers[0] is None else "numbers")
        for row in cells
    }
    positions = {
        axis: [value and text.rounded(value) for value in arranged(row, axis)]
        for row in points
        for axis in "xyz"
        if any(getattr(row, axis))
    }
    return Sample(
        defaultdict(list, values),
        positions,
        {row.algorithm: arranged(row, "ids") for row in labels},
        {row.algorithm: arranged(row, "silhouettes") for row in labels},
    )
