"""Who is in each cluster, column by column."""

import math
from collections.abc import Mapping, Sequence

from dbt_segmentation.report import pictures, privacy, text
from dbt_segmentation.report.clustering import Clustering, Result
from dbt_segmentation.report.page import Chart, Grid, Lanes
from dbt_segmentation.report.warehouse import Row

_MOST_VALUES = 21


def _is_flag(result: Result, feature: Row) -> bool:
    """Only whole numbers have a breakdown, so a share that runs from 0 to 1 is no flag."""
    is_whole = feature.feature in result.breakdown
    return is_whole and not feature.is_feature and (feature.min, feature.max) == (0, 1)


def importance(clustering: Clustering, result: Result) -> Chart:
    groups = result.unfolded
    ratios = {
        row.title: [
            getattr(result.profiles.get((group.ids[0], row.feature)), "relative_importance", None)
            for group in groups
        ]
        for row in clustering.numbers
        # A ratio to the overall mean says nothing of a column that is centred on zero or negative.
        if row.mean > max(0, -row.min / 100) and not _is_flag(result, row)
    }
    weights = {
        title: sum(
            group.total("customer_share") * abs(ratio - 1)
            for group, ratio in zip(groups, row, strict=True)
            if ratio is not None
        )
        for title, row in ratios.items()
    }
    views = {
        view: pictures.heat_map(
            "Cluster",
            titles,
            [group.short_key for group in groups],
            [ratios[title] for title in titles],
            text.times,
            shade=lambda ratio: math.log2(max(ratio, 0.25)),
            limit=2,
            legend=[group.key for group in groups],
        )
        for view, titles in pictures.short_and_full(weights).items()
    }
    caption = "Relative importance: the cluster's mean over everyone's. Orange is more, blue less."
    return Chart("What sets each cluster apart", caption, views, is_wide=len(groups) > 7)


def _holders(result: Result, feature: Row, values: Sequence[str | None]) -> list[int]:
    """How many of each group have one of the values."""
    counts = result.breakdown[feature.feature]
    return [
        sum(counts[value, id_] for value in values for id_ in group.ids) for group in result.groups
    ]


def _share_grid(result: Result, shares: Mapping[str, pictures.Values]) -> Grid:
    columns = [group.short_key for group in result.groups]
    return pictures.heat_map(
        "Cluster", list(shares), columns, list(shares.values()), text.percent, legend=result.legend
    )


def rates(clustering: Clustering, result: Result) -> Chart:
    """Described columns of 0 and 1, such as the response to a campaign."""
    shares: dict[str, pictures.Values] = {}
    views: dict[str, Grid | Lanes] = {}
    for flag in filter(lambda row: _is_flag(result, row), clustering.features):
        pairs = list(
            zip(_holders(result, flag, ["1"]), _holders(result, flag, ["0", "1"]), strict=True)
        )
        shares[flag.title] = [yes / asked if asked else None for yes, asked in pairs]
        details = [f"{yes:,} of the {asked:,} who have a value" for yes, asked in pairs]
        views[flag.title] = pictures.bars(result.legend, {"": shares[flag.title]}, details=details)
    if len(views) > 1:
        views = {"Side by side": _share_grid(result, shares), **views}
    caption = (
        "The share with a yes, of those who have a value. These columns did not shape the clusters."
    )
    return Chart("Responses and other yes-or-no columns", caption, views)


def breakdowns(clustering: Clustering, result: Result) -> Chart:
    views = {}
    sizes = [group.total("customer_count") for group in result.groups]
    for feature in sorted(clustering.features, key=lambda row: (not row.is_text, row.is_feature)):
        totals = result.value_counts(feature)
        values = [value for value, _ in totals.most_common() if value and value != privacy.HIDDEN]
        if not values or _is_flag(result, feature):
            continue
        values = values[:_MOST_VALUES] if feature.is_text else sorted(values, key=int)
        rows: dict[str, list[str | None]] = {value: [value] for value in values}
        rows[privacy.HIDDEN] = [value for value in totals if value and value not in rows]
        rows["(missing)"] = [value for value in totals if not value]
        shares = {
            name: [
                part / size
                for part, size in zip(_holders(result, feature, held), sizes, strict=True)
            ]
            for name, held in rows.items()
            if held
        }
        views[feature.title] = _share_grid(result, shares)
    caption = "Each column adds up to its whole cluster."
    return Chart("Who is in each cluster", caption, views, is_wide=len(sizes) > 7)


def boxes(clustering: Clustering, result: Result) -> Chart:
    views = {}
    for feature in clustering.numbers:
        spreads = [
            (group.key, profile)
            for group in result.unfolded
            if (profile := result.profiles.get((group.ids[0], feature.feature)))
            and profile.value_count
        ]
        if spreads and not _is_flag(result, feature):
            views[feature.title] = pictures.boxes(feature.scale, spreads)
    caption = "A box holds the middle half of a cluster. The line and the figure are its median."
    return Chart("Spread within each cluster", caption, views)
