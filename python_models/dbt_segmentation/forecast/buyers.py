"""What is known of each buyer on some date. A purchase is a day with a net amount above 0."""

from dataclasses import dataclass, fields

import numpy as np
import pyarrow as pa

from dbt_segmentation.arrays import Floats


@dataclass(frozen=True)
class Buyers:
    # Purchases after the day of the first order, and all purchases in the last 90 days.
    repeat_count: Floats
    recent_count: Floats
    # Days from the first order to the last purchase, and to the date.
    span_days: Floats
    tenure_days: Floats
    # Net of refunds: the first order's day, and all other days.
    first_spend: Floats
    repeat_spend: Floats

    @classmethod
    def from_table(cls, table: pa.Table) -> "Buyers":
        return cls(*(floats(table, field.name) for field in fields(cls)))

    @property
    def timing(self) -> tuple[Floats, Floats, Floats]:
        return self.repeat_count, self.span_days, self.tenure_days


def floats(table: pa.Table, column: str) -> Floats:
    return np.asarray(table[column], dtype=np.float64)
