"""Installed outside the checkout, on the oldest and the newest Python."""

import os
import shutil

import pytest

from helpers import ROOT, execute, one, saved, simulated

pytestmark = pytest.mark.slow


def installed(source, python, folder):
    execute(
        "uv", "venv", "--python", python, folder / "env", env=os.environ | {"PYENV_VERSION": python}
    )
    execute("uv", "pip", "install", "--compile-bytecode", "--python", folder / "env", source)
    return folder / "env"


def contents(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def test_a_wheel_runs_anywhere_and_writes_nothing_into_the_installation(tmp_path):
    execute("uv", "build", "--out-dir", tmp_path / "dist")
    env = installed(next(tmp_path.glob("dist/*.whl")), "3.13", tmp_path)
    before = contents(env)
    execute(env / "bin/churn", "demo", "--set", "demo_customers=500", cwd=tmp_path)
    orders = saved(simulated(400)["transactions"], tmp_path / "orders.csv")
    execute(env / "bin/churn", "run", orders.name, cwd=tmp_path)
    assert not one(tmp_path / "warehouse", "select bool_or(is_generated) from run_history")[0]
    assert contents(env) == before


def test_a_git_url_installs_and_init_gives_a_project_whose_edits_count(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(
        ROOT,
        source,
        ignore=shutil.ignore_patterns(".*", "warehouse", "target", "logs", "__pycache__"),
    )
    for step in ("init", "add .", "-c user.name=test -c user.email=test@example.com commit -m all"):
        execute("git", *step.split(), cwd=source)
    env = installed(f"git+{source.as_uri()}", "3.11", tmp_path)
    execute(env / "bin/churn", "init", "mine", cwd=tmp_path)
    tiers = tmp_path / "mine/seeds/risk_tiers.csv"
    tiers.write_text(tiers.read_text().replace("High", "Red"))
    orders = saved(simulated(400)["transactions"], tmp_path / "orders.csv")
    assert "Red" in execute(env / "bin/churn", "run", orders, cwd=tmp_path / "mine")
    execute(env / "bin/dbt", "build", cwd=tmp_path / "mine")
    assert not one(tmp_path / "mine/warehouse", "select is_generated from run_summary")[0]


@pytest.mark.parametrize("platform", ["macos", "windows"])
def test_the_dependencies_resolve_elsewhere(platform):
    said = execute(
        "uv",
        "pip",
        "compile",
        "pyproject.toml",
        "--python-platform",
        platform,
        "--python-version",
        "3.12",
    )
    assert ("xgboost-cpu==" in said) == (platform == "windows")


def test_duckdb_1_1_reads_every_mart(demo):
    program = (
        "import duckdb, sys; db = duckdb.connect(sys.argv[1], read_only=True); "
        "print({t: len(db.table(t).fetchall()) for (t,) in db.sql('show tables').fetchall()})"
    )
    old = ("uv", "run", "--isolated", "--no-project", "--with", "duckdb==1.1.3", "python", "-c")
    customers = one(demo, "select customers from run_summary")[0]
    assert f"'customer_risk': {customers}" in execute(*old, program, demo / "churn.duckdb")
