"""dbt-spark's session mode, with Python models: `type: seg_spark` in a profile.

dbt-spark sends Python models only to Databricks. This runs them in the session that runs the SQL.
"""

from pathlib import Path
from typing import Any

from dbt.adapters.base import AdapterPlugin, PythonJobHelper
from dbt_common.exceptions import DbtRuntimeError


class _MissingExtraError(DbtRuntimeError, ImportError):
    """`dbt build` prints it, and `dbt --version`, which imports every adapter, passes over it."""


try:
    from dbt.adapters.seg_spark.connections import Connections
    from dbt.adapters.seg_spark.session import SessionCredentials, session_for
    from dbt.adapters.spark import SparkAdapter
except ModuleNotFoundError:
    raise _MissingExtraError(
        "The Spark target needs the spark extra. In a clone, run dbt with: uv run --extra spark. "
        'In your own project, run: pip install "./dbt_packages/segmentation[spark]"'
    ) from None


class _SessionJob(PythonJobHelper):
    def __init__(self, parsed_model: dict[str, Any], credential: SessionCredentials) -> None:
        self.name = parsed_model["name"]
        self.credentials = credential

    def submit(self, compiled_code: str) -> None:
        scope = {"__name__": self.name, "spark": session_for(self.credentials)}
        try:
            exec(compile(compiled_code, self.name, "exec"), scope)
        except Exception as error:
            # dbt would print any other kind of error as a fault of its own.
            raise DbtRuntimeError(f"{type(error).__name__}: {error}") from error


# dbt finds an adapter's macros by the name of its module, and checks that against its class's.
class Seg_SparkAdapter(SparkAdapter):
    ConnectionManager = Connections

    @property
    def default_python_submission_method(self) -> str:
        return "session"

    @property
    def python_submission_helpers(self) -> dict[str, type[PythonJobHelper]]:
        return {"session": _SessionJob}


Plugin = AdapterPlugin(
    adapter=Seg_SparkAdapter,  # type: ignore[arg-type]
    credentials=SessionCredentials,
    include_path=str(Path(__file__).parent),
    dependencies=["spark"],
)
