"""One clustering's rows in the warehouse, and the checks that come before its fit."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

import pyarrow as pa

from dbt_segmentation.clustering.customers import Customers
from dbt_segmentation.clustering.recipe import Recipe
from dbt_segmentation.clustering.store import Fit, Row
from dbt_segmentation.engines import Engine
from dbt_segmentation.errors import InputError

# A fit sees at most this many customers, and this many feature values: the customers with the
# lowest keys, which are a seeded sample.
FIT_ROWS = 1_000_000
FIT_VALUES = 30_000_000
# Past these, the powers of a number that its statistics need overflow or vanish.
_SMALLEST, _LARGEST = 1e-50, 1e50


@dataclass
class ClusteringInput:
    engine: Engine
    table: str
    name: str
    values: Mapping[str, Any]
    relation_name: str | None

    @property
    def label(self) -> str | None:
        """What names the clustering's own source. The gate watches the size of our own input."""
        is_own = any(self.values.get(key) for key in ("model", "source", "table"))
        return self.relation_name if is_own else self.values["path"]

    @property
    def count(self) -> int:
        return int(self._survey["total"])

    def sample(self) -> Customers:
        features = self.values["features"]
        slots = [f"number_{place}, text_{place}" for place in range(1, len(features) + 1)]
        limit = min(FIT_ROWS, FIT_VALUES // len(features))
        cut = f"order by customer_key limit {limit}" if self.count > limit else ""
        table = self._query(f"customer_id, customer_key, {', '.join(slots)}", cut)
        return Customers.from_slots(table.sort_by("customer_key"), features)

    def check(self, earlier: Sequence[Row], accepted_counts: Sequence[int]) -> None:
        """Stop unless the source is whole, each customer has an id, and the numbers are usable."""
        last = max((row.row_count or 0 for row in earlier if row.source == self.label), default=0)
        has_shrunk = self.label and last >= 100 and 4 * self.count < 3 * last
        if has_shrunk and self.count not in accepted_counts:
            self._refuse(
                f"{self.label} had {last:,} rows in the last build and has {self.count:,} now, so "
                "no cluster table is replaced. Check that it is complete. If it is meant to be "
                f"smaller, add {self.count} to seg_accept_smaller_input."
            )

        column = f'the id column "{self.values["id"]}"'
        other = ", or set id: false to number the rows" if self.values["path"] else ""
        if unnamed := self.count - self._survey["named"]:
            self._refuse(f"{column} is empty in {unnamed:,} of the rows. Give each an id{other}.")
        grouping = "group by customer_id having count(*) > 1 order by customer_id limit 3"
        if repeated := self._query("customer_id", grouping)["customer_id"].to_pylist():
            examples = ", ".join(json.dumps(each, ensure_ascii=False) for each in repeated)
            self._refuse(f"{column} repeats {examples}. Keep one row for each customer{other}.")

        for name, place in self._places.items():
            size = self._survey[f"size_{place}"] or 0
            if size > _LARGEST or (0 < size < _SMALLEST and name in self.values["features"]):
                self._refuse(
                    f'"{name}" reaches {size:.3g}, and its largest number must lie between '
                    f"{_SMALLEST:g} and {_LARGEST:g}. Rescale it in a model."
                )

    def check_frozen(self, recipe: Recipe, fits: Mapping[str, Fit]) -> None:
        """Stop unless the fits were made with these settings, from features of these kinds."""

        def mismatch(difference: str) -> NoReturn:
            self._refuse(
                f"it is frozen, but {difference}. Undo the change, or build once with refit: true."
            )

        for algorithm in recipe.algorithms:
            if algorithm not in fits:
                mismatch(f"no {algorithm} model is stored")
            stored = fits[algorithm].recipe.plain()
            for key, value in recipe.plain().items():
                if stored[key] != value:
                    then, now = json.dumps(stored[key]), json.dumps(value)
                    mismatch(f"its model was fitted with {key} {then}, and that is now {now}")

        for feature in fits[algorithm].preparation.features:
            kind, other = ("number", "text") if feature.categories is None else ("text", "number")
            place = self._places[feature.name]
            if self._survey[f"{other}_{place}"]:
                mismatch(f'"{feature.name}" was a {kind} column and is now a {other} column')
            if self.count > 1 and not self._survey[f"{kind}_{place}"]:
                mismatch(f'"{feature.name}" is now empty in every row')

    @property
    def _places(self) -> dict[str, int]:
        names = self.values["features"] + self.values["describe"]
        return {name: place for place, name in enumerate(names, start=1)}

    @cached_property
    def _survey(self) -> dict[str, Any]:
        measures = ["count(*) as total, count(customer_id) as named"] + [
            f"count(number_{place}) as number_{place}, count(text_{place}) as text_{place}, "
            f"max(abs(number_{place})) as size_{place}"
            for place in self._places.values()
        ]
        return dict(self._query(", ".join(measures)).to_pylist()[0])

    def _query(self, select: str, rest: str = "") -> pa.Table:
        return self.engine.collect(self.engine.sql(f"select {select} from {self.table} {rest}"))

    def _refuse(self, problem: str) -> NoReturn:
        raise InputError(f"seg_clusterings.{self.name}: {problem}")
