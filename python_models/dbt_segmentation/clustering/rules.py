"""A short SQL condition for each cluster, from the leaves of one decision tree."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sklearn.tree import DecisionTreeClassifier

from dbt_segmentation.arrays import Floats, Integers
from dbt_segmentation.clustering.customers import is_text

_LEAVES_PER_CLUSTER = 3
_MOST_VALUES = 20
_BOOSTS = 6


@dataclass(frozen=True)
class Condition:
    """What a leaf asks of one feature: a number in (low, high], or text by its values."""

    low: float = -np.inf
    high: float = np.inf
    equal: str | None = None
    unequal: tuple[str, ...] = ()
    allows_null: bool = False
    has_nulls: bool = False
    is_whole: bool = False


# Any one of these boxes, each of which asks for all of its conditions.
Rule = list[dict[str, Condition]]


@dataclass(frozen=True)
class _Column:
    """What the tree sees of a feature: the place among round `edges`, or whether it is `value`."""

    feature: str
    places: Floats
    anything: Condition
    edges: Floats | None = None
    value: str = ""


def learn(
    features: Mapping[str, pa.ChunkedArray], cluster_ids: Integers, weights: Floats
) -> dict[int, Rule]:
    """Rules that share out all rows, with up to three boxes a cluster. O(n d log n).

    The tree would pass over a small cluster, so one without a leaf gets more weight.
    """
    columns = [each for name in features for each in _columns(name, features[name], weights)]
    table = np.column_stack([np.zeros(len(weights)), *(each.places for each in columns)])
    clusters = set(cluster_ids.tolist())
    tree = DecisionTreeClassifier(
        max_leaf_nodes=_LEAVES_PER_CLUSTER * len(clusters), random_state=0
    )
    best: dict[int, Rule] = {}
    for _ in range(_BOOSTS):
        tree.fit(table, cluster_ids, sample_weight=weights)
        rules: dict[int, Rule] = {}
        for cluster_id, box in _leaves(tree, columns, 0, {}):
            rules.setdefault(cluster_id, []).append(box)
        best = max(best, rules, key=len)
        if not (passed_over := clusters - set(rules)):
            break
        weights = weights * np.where(np.isin(cluster_ids, list(passed_over)), 5, 1)
    return {cluster_id: _joined(boxes) for cluster_id, boxes in best.items()}


def to_sql(rule: Rule, name: Callable[[str], str], quote: Callable[[str], str]) -> str:
    """`name` gives a feature's column, and `quote` a text's literal."""
    boxes = [[_sql(name(feature), each, quote) for feature, each in box.items()] for box in rule]
    texts = [" and ".join(parts) or "true" for parts in boxes]
    return texts[0] if len(texts) == 1 else " or ".join(f"({text})" for text in texts)


def _sql(column: str, condition: Condition, quote: Callable[[str], str]) -> str:
    if condition.equal is not None:
        return f"{column} = {quote(condition.equal)}"
    if condition.low >= condition.high:
        return f"{column} is null"
    bounds = [(">", condition.low), ("<=", condition.high)]
    if condition.is_whole and condition.high - condition.low == 1:
        bounds = [("=", condition.high)]
    parts = [f"{column} {sign} {bound:.15g}" for sign, bound in bounds if np.isfinite(bound)]
    if condition.unequal:
        parts.append(f"{column} not in ({', '.join(map(quote, sorted(condition.unequal)))})")
    text = " and ".join(parts) or f"{column} is not null"
    return f"({text} or {column} is null)" if condition.allows_null else text


def _joined(boxes: Rule) -> Rule:
    """The same rule, with any two boxes that meet along one number made into one."""
    for first, second in permutations(boxes, 2):
        differing = [name for name in first | second if first.get(name) != second.get(name)]
        lower, upper = first.get(differing[0]), second.get(differing[0])
        if len(differing) == 1 and lower and upper and lower.high == upper.low < np.inf:
            both = replace(
                lower, high=upper.high, allows_null=lower.allows_null or upper.allows_null
            )
            box = first | {differing[0]: both}
            if (both.low, both.high) == (-np.inf, np.inf) and both.allows_null == both.has_nulls:
                del box[differing[0]]
            return _joined([box, *(each for each in boxes if each not in (first, second))])
    return boxes


def _columns(feature: str, values: pa.ChunkedArray, weights: Floats) -> Iterator[_Column]:
    anything = Condition(allows_null=values.null_count > 0, has_nulls=values.null_count > 0)
    if values.null_count == len(values):
        return
    if not is_text(values):
        numbers = values.to_numpy()
        given = numbers[~np.isnan(numbers)]
        is_whole = bool((given == np.floor(given)).all())
        edges = _round_numbers(given, is_whole)
        places = np.where(np.isnan(numbers), np.nan, np.searchsorted(edges, numbers))
        yield _Column(feature, places, replace(anything, is_whole=is_whole), edges)
        return
    shares = pa.table({"value": values, "share": weights / weights.sum()}).drop_null()
    shares = shares.group_by("value").aggregate([("share", "sum")])
    common = shares.filter(pc.field("share_sum") >= 0.009).to_pylist()
    for each in sorted(common, key=lambda each: (-round(each["share_sum"], 9), each["value"]))[
        :_MOST_VALUES
    ]:
        is_held = pc.equal(values, each["value"]).fill_null(False).to_numpy()
        yield _Column(feature, is_held.astype(float), anything, value=each["value"])


def _round_numbers(numbers: Floats, is_whole: bool) -> Floats:
    """The numbers of two significant digits in this range, or finer ones where it is narrow."""
    low, high, size = numbers.min(), numbers.max(), np.abs(numbers).max()
    if low == high:
        return numbers[:1]
    if high - low < size / 5:
        step = 10 ** np.floor(np.log10((high - low) / 20))
        edges = np.arange(np.floor(low / step), np.ceil(high / step)) * step
    else:
        smallest = max(np.abs(numbers[numbers != 0]).min(), size * 1e-12)
        powers = 10 ** np.arange(np.floor(np.log10(smallest)) - 1, np.floor(np.log10(size)))
        sizes = np.outer(powers, np.arange(10, 100)).ravel()
        edges = np.concatenate([-sizes, [0], sizes])
    edges = np.array([float(f"{edge:.14g}") for edge in edges])
    edges = np.floor(edges) if is_whole else edges
    return np.unique(edges[(low <= edges) & (edges < high)] + 0.0)


def _leaves(
    model: Any, columns: Sequence[_Column], node: int, box: dict[str, Condition]
) -> list[tuple[int, dict[str, Condition]]]:
    """Each leaf's cluster and box. Leaves that all pick one cluster are joined."""
    tree = model.tree_
    if tree.children_left[node] < 0:
        return [(int(model.classes_[tree.value[node].argmax()]), box)]
    column = columns[tree.feature[node] - 1]
    before = box.get(column.feature, column.anything)
    if column.edges is None:
        left = replace(before, unequal=(*before.unequal, column.value))
        right = Condition(equal=column.value)
    else:
        # An infinite threshold parts the missing values from all others.
        edge = np.append(column.edges, np.inf)[int(min(tree.threshold[node], len(column.edges)))]
        nulls_go_left = bool(tree.missing_go_to_left[node])
        left = replace(
            before, high=min(edge, before.high), allows_null=before.allows_null and nulls_go_left
        )
        right = replace(before, low=edge, allows_null=before.allows_null and not nulls_go_left)
    leaves = [
        *_leaves(model, columns, tree.children_left[node], box | {column.feature: left}),
        *_leaves(model, columns, tree.children_right[node], box | {column.feature: right}),
    ]
    return leaves if len({each for each, _ in leaves}) > 1 else [(leaves[0][0], box)]
