"""The settings, passed on only if the library that the other models import is the right one."""

import json
import sys
from importlib.metadata import distributions
from typing import Any


def model(dbt: Any, session: Any) -> Any:
    settings = dbt.ref("int_seg__declared_settings")

    # Without the library there may be no pandas either, so take the row as each engine gives it.
    rows = settings.select("version", "settings")
    version, text = rows.first() if hasattr(session, "conf") else rows.fetchall()[0]
    installed = [found.version for found in distributions(name="dbt-segmentation")]
    if installed[:1] != [version]:
        found = f"version {installed[0]} is" if installed else "it is not"
        # The library's own error type may be what is missing, so hide the traceback here.
        error = type("LibraryError", (Exception,), {"__traceback__": None})
        raise error(
            f"The segmentation package needs its Python library at version {version}, but {found}"
            f" installed. Run: {sys.executable} -m pip install ./dbt_packages/segmentation"
            " (with uv: uv pip install ./dbt_packages/segmentation)"
        )
    if (values := json.loads(text))["seg_clusterings"]:
        from dbt_segmentation.steps.fits import check_settings

        check_settings(values)
    return settings
