"""A profile's settings, and the one Spark session that they start."""

import os
import sys
import warnings
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

from dbt.adapters.spark.connections import SparkConnectionMethod, SparkCredentials
from dbt_common.exceptions import DbtRuntimeError
from pyspark.sql import SparkSession

# The models' results depend on these, so a profile cannot change them.
_REQUIRED = {
    # An overflow or a failed cast is an error, not a null.
    "spark.sql.ansi.enabled": "true",
    # A timestamp is a reading of a clock, whatever the machine's zone.
    "spark.sql.timestampType": "TIMESTAMP_NTZ",
    "spark.sql.session.timeZone": "UTC",
    # Spark would refuse a file with nanosecond timestamps, as pandas writes. The reader types them.
    "spark.sql.legacy.parquet.nanosAsLong": "true",
    # Spark would otherwise replace ${env:NAME} even inside quoted text.
    "spark.sql.variable.substitute": "false",
    "spark.sql.parser.escapedStringLiterals": "false",
}
_ANY_DRIVER = {
    "spark.app.name": "dbt-segmentation",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    # dbt reports each failure itself.
    "spark.log.level": "OFF",
    # Even with the UI off, the driver would keep the plans of a thousand queries for it.
    "spark.sql.ui.retainedExecutions": "10",
}
_LOOPBACK = "127.0.0.1"
_LOCAL_DRIVER = {
    "spark.driver.host": _LOOPBACK,
    "spark.driver.bindAddress": _LOOPBACK,
    "spark.sql.shuffle.partitions": "16",
}
# Spark's defaults. A change to any of them brings in another catalog.
_FORGETFUL_CATALOG = {
    "spark.sql.catalogImplementation": "in-memory",
    "spark.sql.defaultCatalog": "spark_catalog",
    "spark.sql.catalog.spark_catalog": "builtin",
}
_CONNECT_SECONDS = 10

_lock = Lock()
_sessions: dict[str, SparkSession] = {}


@dataclass
class SessionCredentials(SparkCredentials):
    """`host` is a master URL or Spark Connect's sc:// address. `path` is the warehouse's folder."""

    host: str | None = "local[*]"
    method: SparkConnectionMethod = SparkConnectionMethod.SESSION
    path: str | None = None

    @property
    def type(self) -> str:
        return "seg_spark"

    def _connection_keys(self) -> tuple[str, ...]:
        # Not the host: a Spark Connect address may hold a token.
        return "path", "schema"


def session_for(credentials: SessionCredentials) -> SparkSession:
    """The process's session, started on first use."""
    with _lock:
        if credentials.unique_field not in _sessions:
            _sessions[credentials.unique_field] = _start(credentials)
        return _sessions[credentials.unique_field]


def _start(credentials: SessionCredentials) -> SparkSession:
    # Rows travel as Arrow, so this warning, repeated for each model, does not concern us.
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
    warnings.filterwarnings("ignore", ".*escapedStringLiterals' has been deprecated")
    host = str(credentials.host)
    given = {key: value for key, value in credentials.server_side_parameters.items() if value}
    if host.startswith("sc://"):
        _require_answer(host)
        # The server has its own catalog, and its own settings for all but SQL.
        builder = SparkSession.builder.remote(host)
        options = {key: value for key, value in given.items() if key.startswith("spark.sql.")}
    else:
        builder = SparkSession.builder.master(host).enableHiveSupport()
        options = _ANY_DRIVER | (_catalog_in(credentials.path) if credentials.path else {})
        if host.startswith("local"):
            os.environ["SPARK_LOCAL_IP"] = _LOOPBACK
            os.environ["PYSPARK_PYTHON"] = sys.executable
            options |= _LOCAL_DRIVER
        options |= given
    session = builder.config(map={**options, **_REQUIRED}).getOrCreate()
    _require_lasting_catalog(session)
    return session


def _require_answer(address: str) -> None:
    """Spark Connect's client would otherwise retry in silence for minutes."""
    import grpc
    from pyspark.sql.connect.client import DefaultChannelBuilder

    server = DefaultChannelBuilder(address)
    try:
        with server.toChannel() as channel:
            grpc.channel_ready_future(channel).result(timeout=_CONNECT_SECONDS)
    except grpc.FutureTimeoutError:
        raise DbtRuntimeError(
            f"No Spark Connect server answers at {server.endpoint}. Start it, or correct "
            "SEG_SPARK_MASTER or your profile's host."
        ) from None


def _require_lasting_catalog(session: SparkSession) -> None:
    if all(session.conf.get(key) == value for key, value in _FORGETFUL_CATALOG.items()):
        raise DbtRuntimeError(
            "This Spark keeps its catalog in memory, so a restart would lose the tables and the "
            "stored models. Start it with --conf spark.sql.catalogImplementation=hive."
        )


def _catalog_in(path: str) -> dict[str, str]:
    """Settings that keep the tables, and Hive's list of them, in one folder between runs."""
    folder = Path(path).expanduser().resolve()
    if folder.is_file() or ";" in str(folder):
        raise DbtRuntimeError(
            f"On Spark, SEG_DATABASE must name a folder, without a semicolon; got {folder}."
        )
    folder.mkdir(parents=True, exist_ok=True)
    return {
        "spark.sql.warehouse.dir": str(folder / "tables"),
        "spark.hadoop.javax.jdo.option.ConnectionURL": f"jdbc:derby:{folder}/catalog;create=true",
        # Derby would leave a derby.log wherever dbt was run.
        "spark.driver.defaultJavaOptions": "-Dderby.stream.error.method=java.io.Writer.nullWriter",
    }
