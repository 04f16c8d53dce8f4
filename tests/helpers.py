"""Runs the product as users do: as a process, read back through the published database."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb
import pandas as pd

from churn.simulator import Shop

ROOT = Path(__file__).resolve().parent.parent
BIN = Path(sys.executable).parent
AS_OF = "2025-06-30"


def execute(*command, cwd=ROOT, fails=False, **options):
    done = subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, text=True, **options)
    said = done.stdout + done.stderr
    assert bool(done.returncode) == fails, said[-4000:]
    return said


def churn(*arguments, **options):
    said = execute(BIN / "churn", *arguments, **options)
    assert "Traceback" not in said, said
    return said


def dbt(*arguments, out, cwd=ROOT, fails=False, **settings):
    scratch = ("--target-path", f"{out}.target", "--log-path", f"{out}.logs")
    given = json.dumps({"out": out, **settings}, default=str)
    return execute(BIN / "dbt", *arguments, *scratch, "--vars", given, cwd=cwd, fails=fails)


def query(out, sql, file="churn.duckdb"):
    with duckdb.connect(out / file, read_only=True) as db:
        return db.sql(sql).df()


def working(out, sql):
    return query(out, sql, "work/build.duckdb")


def one(out, sql):
    (row,) = query(out, sql).itertuples(index=False)
    return row


def risk(out):
    return query(out, "from customer_risk order by customer_id").set_index("customer_id")


def copy_of(out, tmp_path):
    return Path(shutil.copytree(out, tmp_path / "out"))


def simulated(customers=1200, seed=3, **kind):
    """The simulator's tables as data frames."""
    with tempfile.TemporaryDirectory() as scratch:
        paths = Shop(customers, seed, **kind).write(Path(scratch))
        return {role: duckdb.read_parquet(str(path)).df() for role, path in paths.items()}


def saved(frame: pd.DataFrame, path: Path):
    frame.to_parquet(path) if path.suffix == ".parquet" else frame.to_csv(path, index=False)
    return path


def files_of(tables, folder):
    """The arguments that name a shop's three files."""
    paths = {role: saved(table, folder / f"{role}.parquet") for role, table in tables.items()}
    return [paths["transactions"], "--customers", paths["customers"], "--events", paths["events"]]
