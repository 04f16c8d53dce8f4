"""The linters, as part of the one test command."""

import pytest

from helpers import BIN, ROOT, copy_of, execute

pytestmark = pytest.mark.xdist_group("style")  # a group starts early, and these are long


@pytest.mark.parametrize("command", ["ruff check", "ruff format --check", "mypy"])
def test_the_python_is_clean(command):
    program, *arguments = command.split()
    execute(BIN / program, *arguments)


def test_the_sql_is_clean(demo, tmp_path):
    config = tmp_path / "sqlfluff.cfg"
    config.write_text(f"[sqlfluff:templater:dbt:context]\nout = {tmp_path / 'out'}\n")
    copy_of(demo, tmp_path)
    # Sweeping the syntax trees for garbage would take a third of the time.
    sqlfluff = "import gc, sqlfluff.cli.commands as it; gc.set_threshold(10**6); it.cli()"
    folders = ("dbt_project/models", "tests/dbt")
    execute(BIN / "python", "-c", sqlfluff, "lint", "--config", config, *folders, cwd=ROOT)
