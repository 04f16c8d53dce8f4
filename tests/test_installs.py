"""Installed outside the checkout, on the oldest and the newest Python, dbt and DuckDB."""

import json
import os
import shutil

import pytest

from helpers import ROOT, dbt, execute, one, query, saved, simulated

pytestmark = pytest.mark.slow
UV = os.environ.get("UV", "uv")
OLDEST = ("dbt-core==1.9.*", "dbt-duckdb==1.9.*", "duckdb==1.3.*")


def installed(folder, python, *requirements):
    execute(
        UV, "venv", "--python", python, folder / "env", env=os.environ | {"PYENV_VERSION": python}
    )
    execute(
        UV, "pip", "install", "--no-compile-bytecode", "--python", folder / "env", *requirements
    )
    return folder / "env"


def contents(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*.*") if path.suffix != ".pyc"}


def test_a_wheel_runs_anywhere_and_writes_nothing_into_the_installation(tmp_path):
    execute(UV, "build", "--out-dir", tmp_path / "dist")
    env = installed(tmp_path, "3.13", next(tmp_path.glob("dist/*.whl")))
    package = next(env.glob("lib/*/site-packages/churn"))
    before = contents(package)
    execute(env / "bin/churn", "demo", "--set", "demo_customers=500", cwd=tmp_path)
    assert contents(package) == before
    assert list(tmp_path.glob("warehouse/history/runs/*"))

    orders = saved(simulated(400)["transactions"], tmp_path / "orders.csv")
    dbt("run", "-s", "+earlier_runs", out=tmp_path / "warehouse", transactions=orders)
    assert not list(tmp_path.glob("warehouse/history/runs/*"))  # the generated shop has made way


def test_a_host_on_the_oldest_dbt_and_duckdb_installs_it_from_a_git_url(tmp_path):
    source, host = (
        tmp_path / "source",
        shutil.copytree(ROOT / "tests/fixtures/host", tmp_path / "h"),
    )
    ignored = shutil.ignore_patterns(".*", "target", "logs", "work", "__pycache__")
    shutil.copytree(ROOT, source, ignore=ignored)
    for step in ("init", "add .", "-c user.name=test -c user.email=test@example.com commit -m all"):
        execute("git", *step.split(), cwd=source)
    env = installed(tmp_path, "3.11", f"git+{source.as_uri()}", *OLDEST)

    package = {
        "git": source.as_uri(),
        "revision": execute("git", "rev-parse", "@", cwd=source)[:40],
    }
    (host / "packages.yml").write_text(json.dumps({"packages": [package]}))
    orders = simulated(400)["transactions"].query("amount > 0")
    file = saved(orders[["customer_id", "ordered_at", "amount"]], host / "orders.parquet")
    load = f"create table orders as from '{file}' as rows(buyer, placed_at, net)"
    execute(
        env / "bin/python",
        "-c",
        f'import duckdb; duckdb.connect("shop.duckdb").sql("{load}")',
        cwd=host,
    )
    execute(env / "bin/dbt", "deps", cwd=host)
    execute(env / "bin/dbt", "build", cwd=host)
    assert (
        len(query(host, "from analytics.features", "shop.duckdb")) == orders.customer_id.nunique()
    )


@pytest.mark.parametrize("platform", ["macos", "windows"])
def test_the_dependencies_resolve_elsewhere(platform):
    said = execute(
        UV,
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
    old = (UV, "run", "--isolated", "--no-project", "--with", "duckdb==1.1.3", "python", "-c")
    customers = one(demo, "select customers from run_summary")[0]
    assert f"'customer_risk': {customers}" in execute(*old, program, demo / "churn.duckdb")
