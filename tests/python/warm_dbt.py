"""Imported once by the process that every build is forked from, to spare each the same work.

dbt spends most of a small build turning Jinja into Python. That depends only on a template's text,
so it is remembered, and one parse fills the memory.
"""

import functools
import gc
import tempfile
from pathlib import Path

import jinja2
import sklearn.cluster  # noqa: F401
from dbt.cli.main import dbtRunner
from dbt_common.tests import enable_test_caching

_compile = jinja2.Environment.compile
_compiled = {}


@functools.wraps(_compile)
def _compile_once(environment, source, *arguments, **options):
    if arguments or options or not isinstance(source, str):
        return _compile(environment, source, *arguments, **options)
    if (key := (type(environment), source)) not in _compiled:
        _compiled[key] = _compile(environment, source)
    return _compiled[key]


jinja2.Environment.compile = _compile_once
enable_test_caching()
with tempfile.TemporaryDirectory() as scratch:
    project = str(Path(__file__).resolve().parents[2])
    places = ["--project-dir", project, "--profiles-dir", project, "--target-path", scratch]
    # The static parser starts threads, which a fork would wait for in vain.
    dbtRunner().invoke(["parse", "--quiet", "--log-level-file=none", "--no-static-parser", *places])

# Each build would otherwise search all of this for garbage, and copy its pages by doing so.
gc.freeze()
gc.set_threshold(100_000, 3)
