"""Imported once by the process that every build is forked from, to spare each the same work.

dbt spends most of a small build on work that no test looks at, and a few patches spare it. The
builds in .ci/versions and on Postgres alone run dbt unpatched.
"""

import functools
import gc
import tempfile
import threading
from pathlib import Path

import jinja2
import parsedatetime
import sklearn.cluster  # noqa: F401
from dbt.adapters.base import BaseAdapter
from dbt.cli.main import dbtRunner
from dbt_common.clients.jinja import get_template
from dbt_common.dataclass_schema import dbtClassMixin
from dbt_common.events.base_types import DebugLevel
from dbt_common.events.event_manager import EventManager
from dbt_common.tests import enable_test_caching

_compile = jinja2.Environment.compile
_compiled = {}
_validate = dbtClassMixin.validate.__func__
_valid = set()
_fire = EventManager.fire_event
_set_generator = BaseAdapter.set_macro_context_generator


@functools.wraps(_compile)
def _compile_once(environment, source, *arguments, **options):
    """Turning Jinja into Python depends only on the text, so it is remembered."""
    if arguments or options or not isinstance(source, str):
        return _compile(environment, source, *arguments, **options)
    if (key := (type(environment), source)) not in _compiled:
        _compiled[key] = _compile(environment, source)
    return _compiled[key]


def _validate_once(cls, data):
    if (key := (cls, repr(data))) not in _valid:
        _validate(cls, data)
        _valid.add(key)


def _fire_unless_debug(manager, event, *arguments, **options):
    if not isinstance(event, DebugLevel):
        _fire(manager, event, *arguments, **options)


def _keep_contexts(adapter, generate):
    """dbt would wrap every macro anew for each rename or drop of a table."""
    contexts = {}

    def generate_once(macro, config, resolver, project):
        if (key := (threading.get_ident(), macro.unique_id, project)) not in contexts:
            contexts[key] = generate(macro, config, resolver, project)
        return contexts[key]

    _set_generator(adapter, generate_once)


jinja2.Environment.compile = _compile_once
dbtClassMixin.validate = classmethod(_validate_once)
DebugLevel.__init__ = lambda *arguments, **fields: None
EventManager.fire_event = _fire_unless_debug
BaseAdapter.set_macro_context_generator = _keep_contexts
# Each query's result would build the same tables of date words.
parsedatetime.Constants = functools.cache(parsedatetime.Constants)
enable_test_caching()
with tempfile.TemporaryDirectory() as scratch:
    project = str(Path(__file__).resolve().parents[2])
    places = ["--project-dir", project, "--profiles-dir", project, "--target-path", scratch]
    # The static parser starts threads, which a fork would wait for in vain.
    flags = ["--quiet", "--log-level-file=none", "--no-static-parser"]
    manifest = dbtRunner().invoke(["parse", *flags, *places]).result
# A project that does not parse has no manifest, and each build will say why.
for macro in manifest.macros.values() if manifest else []:
    get_template(macro.macro_sql, {}, macro)

# A build's process ends long before its garbage matters.
gc.disable()
