"""dbt-spark's connections, pointed at our session."""

from typing import Any

from dbt.adapters.contracts.connection import Connection, ConnectionState
from dbt.adapters.seg_spark.session import session_for
from dbt.adapters.spark import SparkConnectionManager, session
from dbt_common.exceptions import DbtRuntimeError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession


class _Cursor(session.Cursor):
    def __init__(self, spark: SparkSession) -> None:
        super().__init__()
        self.spark = spark

    def execute(self, sql: str, *parameters: Any) -> None:
        try:
            self._df = self.spark.sql(sql % parameters if parameters else sql)
        except PySparkException as error:
            raise DbtRuntimeError(str(error)) from error


class _Handle(session.SessionConnectionWrapper):
    def __init__(self, spark: SparkSession) -> None:
        super().__init__(session.Connection())
        self.spark = spark

    def cursor(self) -> "_Handle":
        self._cursor = _Cursor(self.spark)
        return self

    @classmethod
    def _fix_binding(cls, value: Any) -> str:
        """A seed's cell. dbt-spark's own breaks on an apostrophe, and writes null as 'None'."""
        text = str(value).replace("\\", "\\\\").replace("'", "\\'")
        return "null" if value is None else f"'{text}'"


class Connections(SparkConnectionManager):
    TYPE = "seg_spark"

    @classmethod
    def open(cls, connection: Connection) -> Connection:
        connection.handle = _Handle(session_for(connection.credentials))
        connection.state = ConnectionState.OPEN
        return connection
