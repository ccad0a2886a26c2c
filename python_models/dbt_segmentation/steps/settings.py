"""The settings as the SQL side checked them. Defaults and rules live there, and only there."""

import json
from dataclasses import dataclass
from typing import Any

from dbt_segmentation.engines import Engine, Frame
from dbt_segmentation.reader import Source


@dataclass(frozen=True)
class Settings:
    values: dict[str, Any]
    order_source: str
    relation_name: str | None
    is_empty_run: bool

    def source(self, setting: str, values: dict[str, Any], relation_name: str | None) -> Source:
        return Source(
            path=values["path"],
            table=relation_name,
            encoding=values["encoding"],
            date_format=values["date_format"],
            decimal_separator=values["decimal_separator"],
            sheet=values["sheet"],
            time_zone=self.values["seg_time_zone"],
            setting=setting,
        )


def read_settings(engine: Engine, frame: Frame) -> Settings:
    (row,) = engine.collect(frame).to_pylist()
    return Settings(
        json.loads(row["settings"]), row["order_source"], row["relation_name"], row["is_empty_run"]
    )
