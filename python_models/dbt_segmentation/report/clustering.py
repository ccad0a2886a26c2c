"""Read a clustering for drawing: a colour for each cluster, and nothing that names a customer."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dbt_segmentation.report import privacy, style
from dbt_segmentation.report.page import Key
from dbt_segmentation.report.scales import Scale
from dbt_segmentation.report.warehouse import Row, Warehouse

_NOISE_ID = -1
_FEW_CLUSTERS = 6
_TINY_SHARE = 0.005
_RFM_TITLES = {"recency_days": "Days away", "frequency": "Orders", "monetary": "Spend"}


@dataclass(frozen=True)
class Group:
    """What charts draw as one: a cluster, the noise, or the small clusters together."""

    short_name: str
    key: Key
    clusters: Sequence[Row]

    @property
    def ids(self) -> list[int]:
        return [cluster.cluster_id for cluster in self.clusters]

    def total(self, column: str) -> Any:
        values = [getattr(cluster, column) for cluster in self.clusters]
        return None if None in values else sum(values)


@dataclass(frozen=True)
class Result:
    """One algorithm's clusters."""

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


@dataclass(frozen=True)
class Clustering:
    name: str
    warehouse: Warehouse
    features: Sequence[Row]
    results: Sequence[Result]
    # The evaluations of algorithms that gave no labels.
    failures: Sequence[Row]
    # Left out of the features, and so of every chart.
    id_columns: set[str]
    # The sampled customers' values, in one order: by column, by plot axis and by algorithm.
    values: dict[str, list[Any]]
    positions: dict[str, list[Any]]
    labels: dict[str, list[Any]]
    silhouettes: dict[str, list[Any]]

    def table(self, name: str, order: str) -> list[Row]:
        return _table(self.warehouse, name, self.name, order)

    @property
    def numbers(self) -> list[Row]:
        """The numeric columns that vary."""
        return [row for row in self.features if not row.is_text and row.min != row.max]

    def scale(self, feature: Row, is_log: bool | None = None) -> Scale:
        is_whole = all(value.is_integer() for value in self.values[feature.feature] if value)
        is_whole = is_whole and feature.min.is_integer() and feature.max.is_integer()
        is_log = feature.transform == "log" if is_log is None else is_log
        return Scale(feature.title, feature.min, feature.max, is_log, is_whole)


def read_clusterings(warehouse: Warehouse) -> list[Clustering]:
    names = warehouse.rows(
        "select distinct clustering from seg_cluster_evaluation order by clustering <> 'rfm', 1"
    )
    return [_read_clustering(warehouse, row.clustering) for row in names]


def _read_clustering(warehouse: Warehouse, name: str) -> Clustering:
    id_columns = privacy.id_columns(warehouse, name)
    private_values = privacy.private_values(warehouse, name)
    features = _table(warehouse, "seg_features", name, "position")
    features = [row for row in features if row.feature not in id_columns]
    is_rfm = {row.feature for row in features} >= _RFM_TITLES.keys()
    for row in features:
        row.title = _RFM_TITLES.get(row.feature, row.feature) if is_rfm else row.feature

    # As the settings list them. Otherwise k-means leads, because its clusters are the steadiest.
    settings = (warehouse.settings["seg_clusterings"] or {}).get(name) or {}
    listed = {method: place for place, method in enumerate(settings.get("algorithms") or ())}
    evaluations = _table(
        warehouse, "seg_cluster_evaluation", name, "algorithm <> 'kmeans', algorithm"
    )
    evaluations.sort(key=lambda row: listed.get(row.algorithm, len(listed)))
    results = [_read_result(warehouse, row, features, private_values) for row in evaluations]
    return Clustering(
        name,
        warehouse,
        features,
        [result for result in results if result.groups],
        [result.evaluation for result in results if not result.groups],
        id_columns,
        *_read_sample(warehouse, name),
    )


def _table(warehouse: Warehouse, table: str, clustering: str, order: str) -> list[Row]:
    return warehouse.rows(
        f"from {table} where clustering = $name order by {order}", name=clustering
    )


def _read_result(
    warehouse: Warehouse,
    evaluation: Row,
    features: Sequence[Row],
    private_values: set[tuple[str, str]],
) -> Result:
    def table(name: str) -> list[Row]:
        return warehouse.rows(
            f"from {name} where clustering = $clustering and algorithm = $algorithm order by all",
            clustering=evaluation.clustering,
            algorithm=evaluation.algorithm,
        )

    clusters = table("seg_clusters")
    # A name can quote a value of a text feature.
    fitted = {row.feature for row in features if row.is_feature}
    unspeakable = [f" {value}," for feature, value in private_values if feature in fitted]
    for cluster in clusters:
        ended = cluster.cluster_name.replace(" (", ",") + ","
        if any(value.replace(" (", ",") in ended for value in unspeakable):
            cluster.cluster_name = "(name withheld)"

    breakdown: dict[str, Counter[tuple[str | None, int]]] = defaultdict(Counter)
    for row in table("seg_cluster_breakdown"):
        value = privacy.HIDDEN if (row.feature, row.value) in private_values else row.value
        breakdown[row.feature][value, row.cluster_id] += row.customer_count
    profiles = {(row.cluster_id, row.feature): row for row in table("seg_cluster_profiles")}
    return Result(evaluation, group_clusters(clusters), profiles, dict(breakdown))


def cluster_label(cluster: Row) -> str:
    return f"{_short_name(cluster)} · {cluster.cluster_name}"


def _short_name(cluster: Row) -> str:
    return "Noise" if cluster.cluster_id == _NOISE_ID else str(cluster.cluster_id)


def group_clusters(clusters: Sequence[Row]) -> list[Group]:
    """A colour for each cluster while colours last. Among many clusters, tiny ones share one."""
    noise = [row for row in clusters if row.cluster_id == _NOISE_ID]
    by_size = sorted(
        (row for row in clusters if row.cluster_id != _NOISE_ID),
        key=lambda row: (-row.customer_count, row.cluster_id),
    )
    count = len(by_size)
    if count > _FEW_CLUSTERS:
        sizeable = max(3, sum(row.customer_share >= _TINY_SHARE for row in by_size))
        count = min(len(style.PALETTE), count if count - sizeable == 1 else sizeable)
    kept, small = sorted(by_size[:count], key=lambda row: row.cluster_id), by_size[count:]

    # The colour follows the cluster's number where it can, so that it lasts from build to build.
    own = {row.cluster_id for row in kept}
    numbered = dict(enumerate(style.PALETTE, start=1))
    spare = (colour for id_, colour in numbered.items() if id_ not in own)
    coloured = [(row, numbered.get(row.cluster_id) or next(spare)) for row in kept]
    coloured += [(row, style.FOLDED) for row in small if len(small) == 1]
    coloured += [(row, style.NOISE) for row in noise]
    groups = [Group(_short_name(row), Key(cluster_label(row), hue), [row]) for row, hue in coloured]
    if len(small) > 1:
        groups.insert(
            count, Group("Small", Key(f"{len(small)} small clusters", style.FOLDED), small)
        )
    return groups


def _read_sample(warehouse: Warehouse, name: str) -> list[dict[str, list[Any]]]:
    """Values, positions, labels and silhouettes. Ids stay in the database: customers are numbered
    in an order that is as good as random, so that the first few are a sample too."""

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
    return [
        defaultdict(list, values),
        {axis: arranged(row, axis) for row in points for axis in "xyz" if any(getattr(row, axis))},
        {row.algorithm: arranged(row, "ids") for row in labels},
        {row.algorithm: arranged(row, "silhouettes") for row in labels},
    ]
