"""Loads the libraries once, and runs each command that it is sent in a process forked from that.

Loading them and compiling Jinja are half of a small build, and the tests make dozens.
"""

import gc
import json
import os
import sys
import tempfile
from importlib import import_module

import jinja2

from churn.cli.main import main as churn
from churn.settings import shipped_project


def remember_compiled_templates():
    compile_anew, compiled = jinja2.Environment.compile, {}

    def compile_once(environment, source, *arguments, **options):
        if arguments or options or not isinstance(source, str):
            return compile_anew(environment, source, *arguments, **options)
        key = (type(environment), source)
        if key not in compiled:
            compiled[key] = compile_anew(environment, source)
        return compiled[key]

    jinja2.Environment.compile = compile_once


def warm_up():
    for module in ("churn.job.landing", "churn.job.fitting", "churn.job.finishing"):
        import_module(module)
    from dbt.cli.main import dbtRunner
    from dbt_common.clients.jinja import template_cache
    from dbt_common.tests import enable_test_caching

    enable_test_caching()
    remember_compiled_templates()
    root = str(shipped_project())
    with tempfile.TemporaryDirectory() as scratch:
        places = ["--project-dir", root, "--profiles-dir", root, "--target-path", scratch]
        quietly = ["--log-path", scratch, "--log-level", "none"]
        # The static parser starts threads, which a fork would wait on for ever.
        parsed = dbtRunner().invoke(["parse", "--no-static-parser", *places, *quietly])
    for macro in parsed.result.macros.values():
        template_cache.get_node_template(macro)
    gc.freeze()
    gc.disable()  # a fork is over before its garbage matters


def run(program, arguments, cwd, log, environment):
    from dbt.cli.main import cli as dbt

    os.chdir(cwd)
    os.environ.update(environment)
    sink = os.open(log, os.O_WRONLY | os.O_APPEND)
    os.dup2(sink, 1)
    os.dup2(sink, 2)
    os.environ["DBT_LOG_LEVEL_FILE"] = "info"  # as `churn` has it; writing every query is slow
    sys.argv = [program, *arguments]
    {"churn": churn, "dbt": dbt}[program]()


if __name__ == "__main__":
    warm_up()
    for line in sys.stdin:
        if child := os.fork():
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
        else:
            run(*json.loads(line))
