"""The customers of one clustering, with their features."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from dbt_segmentation.arrays import Integers


@dataclass(frozen=True)
class Customers:
    """`keys` are hashes of the ids. Each feature's values are doubles or text, with nulls."""

    ids: pa.ChunkedArray
    keys: Integers
    features: dict[str, pa.ChunkedArray]

    def __len__(self) -> int:
        return len(self.keys)

    @classmethod
    def from_slots(cls, table: pa.Table, names: Sequence[str]) -> "Customers":
        """From the warehouse's layout, where feature i is in number_i or else in text_i."""
        features = {}
        for position, name in enumerate(names, start=1):
            text = table[f"text_{position}"]
            features[name] = text if text.null_count < len(text) else table[f"number_{position}"]
        return cls(table["customer_id"], table["customer_key"].to_numpy(), features)


def is_text(values: pa.ChunkedArray) -> bool:
    return not pa.types.is_floating(values.type)
