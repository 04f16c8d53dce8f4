"""Runs the product as users do: as a process, read back through the published database."""

import functools
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb
import pandas as pd
from click.testing import CliRunner

from churn.cli.main import main
from churn.cli.parse_cache import reusing_parse
from churn.simulator import Shop

ROOT = Path(__file__).resolve().parent.parent
BIN = Path(sys.executable).parent
AS_OF = "2025-06-30"


def execute(*command, cwd=ROOT, fails=False, **options):
    done = subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, text=True, **options)
    said = done.stdout + done.stderr
    assert bool(done.returncode) == fails, said[-4000:]
    return said


@functools.cache
def _fork_server():
    command = [sys.executable, ROOT / "tests/fork_server.py"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def command(program, *arguments, cwd=ROOT, fails=False, also_in_env=None, **options):
    """`churn` or `dbt`, in a process of its own. With `options` for it, one that starts afresh."""
    if options:
        return execute(BIN / program, *arguments, cwd=cwd, fails=fails, **options)
    server = _fork_server()
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as log:
        request = [program, [*map(str, arguments)], str(cwd), log.name, also_in_env or {}]
        print(json.dumps(request), file=server.stdin, flush=True)
        has_failed, said = bool(int(server.stdout.readline())), log.read()
    assert has_failed == fails, said[-4000:]
    return said


def churn(*arguments, **options):
    said = command("churn", *arguments, **options)
    assert "Traceback" not in said, said
    return said


def dbt(*arguments, out, cwd=ROOT, fails=False, **settings):
    scratch = ("--target-path", f"{out}.target", "--log-path", f"{out}.logs")
    given = json.dumps({"out": out, **settings}, default=str)
    return command("dbt", *arguments, *scratch, "--vars", given, cwd=cwd, fails=fails)


def built_to(*models, out, env=None, how="run", **settings):
    """These models and what they need. As `churn run` does, it spares dbt a new parse."""
    target = Path(f"{out}.target")
    places = ("--project-dir", ROOT, "--profiles-dir", ROOT, "--target-path", target)
    out.mkdir(parents=True, exist_ok=True)
    given = {"CHURN_COMMAND": json.dumps(settings, default=str)}
    with reusing_parse(ROOT, "duckdb", target):
        command(
            *("dbt", how, "-s", *(f"+{model}" for model in models), *places, "--no-write-json"),
            *("--target", "duckdb", "--log-path", f"{out}.logs", "--vars", '{"out": "."}'),
            cwd=out,
            **({"env": env | given} if env else {"also_in_env": given}),
        )


def scores_from(folder, **settings):
    """The churn probabilities at AS_OF, building no further than they need."""
    built_to("scores", out=folder / "out", as_of=AS_OF, **settings)
    scores = "from snapshots left join scores using (snapshot_id) where is_current"
    return (
        working(folder / "out", f"{scores} order by customer_id")
        .set_index("customer_id")
        .churn_probability
    )


def invoke(*arguments):
    """A command that starts no dbt, in this process."""
    return CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)


def check(*arguments):
    result = invoke("check", "--json", *arguments)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def refusal(*arguments):
    result = invoke("check", *arguments)
    assert result.exit_code == 1, result.output
    return result.stderr


def compared(*arguments, **options):
    said = churn("compare", "--json", *arguments, **options)
    return json.loads(next(line for line in said.splitlines() if line.startswith("{")))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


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
