"""Times each way into the product, on generated data, beside what it is measured against.

    uv run scripts/speed.py [csv labelled daily million small]

Times are of whole processes. Run it on an otherwise idle machine.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

import duckdb

BIN = Path(sys.executable).parent
CHURN, DBT = BIN / "churn", BIN / "dbt"
FOREST = """
import sys, pandas, sklearn.ensemble
table = pandas.get_dummies(pandas.read_csv(sys.argv[1], index_col="customer_id"))
sklearn.ensemble.RandomForestClassifier().fit(table.drop(columns="churned"), table.churned)
"""
SUBSCRIBERS = """
select *, (random() < 1 / (1 + exp(1 + tenure / 30 - if(contract = 'monthly', 1, 0))))::int churned
from (select
    'S' || range as customer_id,
    (random() * 70)::integer as tenure,
    if(random() < 0.05, null, round(20 + random() * 90, 2)) as charge,
    (random() * 5)::integer as tickets,
    ['monthly', 'yearly', 'two years'][1 + floor(random() * 3)::integer] as contract,
    ['card', 'bank', 'cheque'][1 + floor(random() * 3)::integer] as payment
from range(1000000))
"""


def timed(what: str, *command: object, cwd: Path | None = None) -> None:
    started = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([*map(str, command)], stdout=quiet, stderr=quiet, cwd=cwd)
    _, status, usage = os.wait4(process.pid, 0)
    seconds, gigabytes = time.perf_counter() - started, usage.ru_maxrss / 2**20
    print(
        f"{what:52} {seconds:6.1f} s {gigabytes:5.1f} GB {'FAILED' if status else ''}", flush=True
    )


def apart(program: str, *arguments: object) -> None:
    """A child's peak memory starts at its parent's, so heavy preparation runs in another."""
    subprocess.run(
        [sys.executable, "-c", program, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL
    )


def shop(customers: int, folder: Path) -> Path:
    imports = "import sys, pathlib, churn.simulator as s"
    apart(f"{imports}; s.Shop({customers}, 7).write(pathlib.Path(sys.argv[1]))", folder)
    return folder / "generated_transactions.parquet"


def as_csv(query: str, path: Path) -> Path:
    apart("import sys, duckdb; duckdb.sql(sys.argv[1]).write_csv(sys.argv[2])", query, path)
    return path


def csv(folder: Path) -> None:
    file = as_csv(f"from '{shop(420_000, folder)}' limit 10000000", folder / "orders.csv")
    read = f"import duckdb; duckdb.sql(\"create table t as from read_csv('{file}')\")"
    timed("DuckDB's read_csv, 10 million lines", sys.executable, "-c", read)
    timed("churn check, the same file", CHURN, "check", file)


def labelled(folder: Path) -> None:
    file = as_csv(SUBSCRIBERS, folder / "subscribers.csv")
    timed(
        "churn run --label, a million rows",
        CHURN,
        "run",
        file,
        "--label=churned",
        "--out",
        folder / "out",
    )
    timed("churn audit of it", CHURN, "audit", "--out", folder / "out")
    timed("scikit-learn's default forest, the same file", sys.executable, "-c", FOREST, file)


def _pretend_a_year_of_runs(history: Path, first: date) -> None:
    """Copies one run's files to each following day, with one customer in fifty changing tier."""
    run = json.loads((history / f"runs/{first}.json").read_text())
    scores = duckdb.read_parquet(str(history / f"scores/{first}.parquet"))
    for number in range(1, 365):
        day = first + timedelta(number)
        dated = scores.select(f"* replace (date '{day}' as as_of)")
        dated.write_parquet(str(history / f"scores/{day}.parquet"))
        moved = dated.filter(f"hash(customer_id, {number}) % 50 = 0")
        columns = "customer_id, as_of, churn_probability, risk_tier, 'Low' as previous_tier"
        moved.select(columns).write_parquet(str(history / f"changes/{day}.parquet"))
        (history / f"runs/{day}.json").write_text(json.dumps(run | {"as_of": str(day)}))


def daily(folder: Path) -> None:
    file, first, out = shop(100_000, folder), date(2024, 12, 30), folder / "out"
    timed("churn run, 100,000 customers", CHURN, "run", file, "--as-of", first, "--out", out)
    year = Path(shutil.copytree(out, folder / "year"))
    _pretend_a_year_of_runs(year / "history", first)
    timed(
        "catching up on a year of readings",
        CHURN,
        "score",
        file,
        "--as-of=2025-12-30",
        "--out",
        year,
    )
    for _ in range(2):
        timed("churn score, 1 run stored", CHURN, "score", file, "--out", out)
        timed("churn score, 365 runs stored", CHURN, "score", file, "--out", year)


def million(folder: Path) -> None:
    file, out = shop(1_000_000, folder), folder / "out"
    timed("churn run, a million customers", CHURN, "run", file, "--out", out)
    timed("churn score", CHURN, "score", file, "--out", out)
    timed("churn explain", CHURN, "explain", "C000777", "--out", out)
    print(f"report.html: {(out / 'report.html').stat().st_size / 1e6:.1f} MB")
    for query in (
        "select risk_tier, count(*) from customer_risk group by all",
        "from customer_risk order by churn_probability desc limit 1000",
        "from customer_risk where customer_id = 'C000777'",
    ):
        with duckdb.connect(out / "churn.duckdb", read_only=True) as db:
            started = time.perf_counter()
            db.execute(query).fetchall()
            print(f"{1000 * (time.perf_counter() - started):4.0f} ms  {query}")


def small(folder: Path) -> None:
    project, file = (
        folder / "project",
        as_csv(f"from '{shop(1000, folder)}'", folder / "orders.csv"),
    )
    timed("churn --help", CHURN, "--help")
    timed("churn check, 1,000 customers", CHURN, "check", file)
    timed("churn init", CHURN, "init", project)
    timed("dbt build, the generated shop", DBT, "build", cwd=project)
    with (project / "dbt_project/models/features/basket_features.sql").open("a") as model:
        model.write("-- edited\n")
    timed(
        "dbt run -s basket_features, after an edit",
        DBT,
        "run",
        "-s",
        "basket_features",
        cwd=project,
    )


if __name__ == "__main__":
    cases = {case.__name__: case for case in (small, csv, labelled, daily, million)}
    for name in sys.argv[1:] or cases:
        with tempfile.TemporaryDirectory() as scratch:
            cases[name](Path(scratch))
