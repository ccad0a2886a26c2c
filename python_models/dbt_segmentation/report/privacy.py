"""Find what could name a customer, since the report gets passed around."""

from dbt_segmentation.report.warehouse import Warehouse

LEAST_HOLDERS = 10
HIDDEN = "(other)"


def id_columns(warehouse: Warehouse, clustering: str) -> set[str]:
    """Numeric columns that repeat the id, or that look like an account or phone number.

    Those are whole, long, different for every sampled customer, and not among the features.
    """
    rows = warehouse.rows(
        """
        select feature
        from seg_cluster_sample inner join seg_features using (clustering, feature)
        where clustering = $clustering and not is_text
        group by feature, is_feature
        having
            count_if(number_value = try_cast(customer_id as double)) > 0.9 * count(*)
            or (
                not is_feature
                and bool_and(number_value = floor(number_value) and number_value >= 1000)
                and count(distinct number_value) > 0.99 * count(*)
            )
        """,
        clustering=clustering,
    )
    return {row.feature for row in rows}


def private_values(warehouse: Warehouse, clustering: str) -> set[tuple[str, str]]:
    """The listed (column, text) pairs that few hold, or that are an e-mail address or an id."""
    rows = warehouse.rows(
        """
        with texts as (
            select feature, value, sum(customer_count) as holders
            from seg_cluster_breakdown inner join seg_features using (clustering, feature)
            where clustering = $clustering and is_text and value is not null
            group by feature, value, algorithm
        ),
        ids as (
            select customer_id from seg_cluster_points
            where clustering = $clustering and customer_id in (select value from texts)
        )
        select feature, value from texts
        where holders < $least or contains(value, '@') or value in (from ids)
        """,
        clustering=clustering,
        least=LEAST_HOLDERS,
    )
    return {(row.feature, row.value) for row in rows}
