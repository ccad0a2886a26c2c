"""The settings as the SQL side checked them. Defaults and rules live there, and only there."""

import json
from dataclasses import dataclass
from typing import Any

from dbt_segmentation.engines import Engine, Frame
from dbt_segmentation.reader import Source

_FILE_KEYS = ("path", "encoding", "date_format", "decimal_separator", "sheet")


@dataclass(frozen=True)
class Settings:
    values: dict[str, Any]
    order_source: str
    inputs: dict[str, Any]
    is_empty_run: bool

    def source(self, setting: str, values: dict[str, Any], relation_name: str | None) -> Source:
        return Source(
            **{key: values.get(key) for key in _FILE_KEYS},
            table=relation_name,
            time_zone=self.values["seg_time_zone"],
            setting=setting,
        )


def read_settings(engine: Engine, frame: Frame) -> Settings:
    (row,) = engine.collect(frame).to_pylist()
    return Settings(
        json.loads(row["settings"]),
        row["order_source"],
        json.loads(row["inputs"]),
        row["is_empty_run"],
    )
