"""A dbt-duckdb plugin that waits for another process to let go of the database file.

dbt-duckdb's own `retries` starts afresh for each connection, and a failing build opens three for
each schema. So retries that outlast a reader for a minute take a quarter of an hour to give up.
"""

import re
import time
from typing import Any

import duckdb
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.adapters.events.logging import AdapterLogger
from dbt_common.exceptions import DbtRuntimeError

_PAUSE_SECONDS = 0.25
# As POSIX systems and Windows put it.
_IS_LOCKED = re.compile("Could not set lock|already open in")


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        self.seconds = float(plugin_config.get("seconds", 60))
        self.deadline: float | None = None
        self.holder: duckdb.DuckDBPyConnection | None = None

    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:
        """Takes the lock just before dbt connects, so that no other waiting build can."""
        while self.holder is None:
            try:
                self.holder = duckdb.connect(creds.path, config=config)
            except duckdb.IOException as error:
                if not _IS_LOCKED.search(str(error)):
                    raise
                self._pause(creds.path, error)

    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        if self.holder is not None:
            self.holder.close()
        self.holder = self.deadline = None

    def _pause(self, path: str, error: Exception) -> None:
        if self.deadline is None:
            self.deadline = time.monotonic() + self.seconds
            AdapterLogger("segmentation").info(f"waiting up to {self.seconds:g} s for {path}")
        if time.monotonic() >= self.deadline:
            raise DbtRuntimeError(
                f"Another process has held {path} for {self.seconds:g} s, so nothing was built. "
                f"Close it, and give BI tools the copies from seg_export_path. ({error})"
            ) from None
        time.sleep(_PAUSE_SECONDS)
