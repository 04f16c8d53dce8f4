"""Times each way into the product, on generated data, beside what it is measured against.

    uv run scripts/speed.py CASE... [--shop FILE] [--small-shop FILE]

Each FILE is a Parquet order log to use instead of a generated one: of about a million
customers, and for the case `small` of about 1,500.
Times are of whole processes. Run it on an otherwise idle machine.
"""

import argparse
import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path
from statistics import median

import duckdb
import psutil
import servers

from churn.publish.business import KEYS

BIN = Path(sys.executable).parent
CHURN, DBT = BIN / "churn", BIN / "dbt"
TRIVIAL_PYTHON = """
import lifelines, pandas, sklearn.ensemble, xgboost

def model(dbt, session):
    return pandas.DataFrame({"one": [1]})
"""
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
TEXT = "text"
READ = """
import sys
from churn.ingest.fetching import fetched
from churn.settings import project_vars, shipped_project, validated
from churn.warehouse.on_duckdb import DuckDB
given = {"transactions": sys.argv[1], "table": "orders"}
with DuckDB.connected() as db, fetched(db, validated(project_vars(shipped_project()), given)):
    pass
"""
WRITE = """
import sys, pathlib, churn.folder, churn.job.writing_back as back
back.write_back(churn.folder.Folder(pathlib.Path(sys.argv[1])), sys.argv[2], None)
"""


def timed(what: str, *command: object, cwd: Path | None = None) -> float:
    started = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([*map(str, command)], stdout=quiet, stderr=quiet, cwd=cwd)
    _, status, usage = os.wait4(process.pid, 0)
    seconds, gigabytes = time.perf_counter() - started, usage.ru_maxrss / 2**20
    if status:
        sys.exit(f"{what} failed")
    print(f"{what:52} {seconds:6.1f} s {gigabytes:5.1f} GB", flush=True)
    return seconds


def in_turns(baseline: Callable[[], float], other: Callable[[], float]) -> None:
    """For a close comparison, which one pair of timings is too noisy to settle."""
    first, second = map(median, zip(*[(baseline(), other()) for _ in range(5)], strict=True))
    print(f"medians: {first:.1f} s and {second:.1f} s, {second / first:.2f} times", flush=True)


def apart(program: str, *arguments: object) -> None:
    """A child's peak memory starts at its parent's, so heavy preparation runs in another."""
    subprocess.run(
        [sys.executable, "-c", program, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL
    )


def written(query: str, path: Path) -> Path:
    apart("import sys, duckdb; duckdb.sql(sys.argv[1])", f"copy ({query}) to '{path}'")
    return path


def resized(file: Path, customers: int, to: Path) -> Path:
    """A share of a million customers, or several copies of each."""
    kept = f"hash(customer_id) % 1000000 < {customers}"
    copies = f"range({max(1, customers // 1_000_000)})"
    query = f"select orders.* replace (customer_id || range as customer_id) from '{file}' as orders"
    return written(f"{query}, {copies} where {kept}", to)


def simulate(business: str, customers: int, folder: Path) -> None:
    imports = "import sys, pathlib, churn.simulator as s"
    apart(f"{imports}; s.{business}({customers}, 7).write(pathlib.Path(sys.argv[1]))", folder)


def generated(customers: int, folder: Path) -> Path:
    simulate("Shop", customers, folder)
    return folder / "generated_transactions.parquet"


def shop(customers: int, folder: Path) -> Path:
    if GIVEN.shop:
        return resized(GIVEN.shop, customers, folder / f"{customers}.parquet")
    return generated(customers, folder)


def last_day(file: Path) -> date:
    return duckdb.sql(f"select max(ordered_at)::date from '{file}'").fetchall()[0][0]


def csv(folder: Path) -> None:
    file = written(f"from '{shop(420_000, folder)}' limit 10000000", folder / "orders.csv")
    read = f"import duckdb; duckdb.sql(\"create table t as from read_csv('{file}')\")"
    timed("DuckDB's read_csv, 10 million lines", sys.executable, "-c", read)
    timed("churn check, the same file", CHURN, "check", file)


def events(folder: Path) -> None:
    run = (CHURN, "run", generated(300_000, folder))
    companions = [f"--{role}={folder}/generated_{role}.parquet" for role in ("events", "customers")]
    timed("churn run, 300,000 customers", *run, "--out", folder / "alone")
    timed("the same with events and attributes", *run, *companions, "--out", folder / "all")


def labelled(folder: Path) -> None:
    file = written(SUBSCRIBERS, folder / "subscribers.csv")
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


def effects(folder: Path) -> None:
    arms = "select *, if(random() < 0.5, 'none', 'email') as arm"
    file = written(f"{arms} from ({SUBSCRIBERS}) limit 300000", folder / "experiment.csv")
    run = (CHURN, "run", file, "--label=churned")
    timed("churn run --label, 300,000 rows", *run, "--out", folder / "risk")
    experiment = ("--treatment=arm", "--control=none")
    timed("the same as an experiment", *run, *experiment, "--out", folder / "effects")


def subscriptions(folder: Path) -> None:
    simulate("SubscriptionBusiness", 1_000_000, folder)
    file = folder / "generated_subscriptions.parquet"
    timed("churn run, a million subscribers", CHURN, "run", file, "--out", folder / "out")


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
    file, out = shop(100_000, folder), folder / "out"
    last = last_day(file)
    first = last - timedelta(366)
    timed("churn run, 100,000 customers", CHURN, "run", file, "--as-of", first, "--out", out)
    year = Path(shutil.copytree(out, folder / "year"))
    _pretend_a_year_of_runs(year / "history", first)
    timed(
        "catching up on a year of readings",
        CHURN,
        "score",
        file,
        f"--as-of={last - timedelta(1)}",
        "--out",
        year,
    )
    in_turns(
        lambda: timed("churn score, 1 run stored", CHURN, "score", file, "--out", out),
        lambda: timed("churn score, 365 runs stored", CHURN, "score", file, "--out", year),
    )


def million(folder: Path) -> None:
    file, out = shop(1_000_000, folder), folder / "out"
    eve = last_day(file) - timedelta(1)
    timed("churn run, a million customers", CHURN, "run", file, "--as-of", eve, "--out", out)
    timed("churn audit", CHURN, "audit", "--out", out)
    timed("churn score, the next day", CHURN, "score", file, "--out", out)
    someone = duckdb.sql(f"select customer_id from '{file}' limit 1").fetchall()[0][0]
    timed("churn explain", CHURN, "explain", someone, "--out", out)
    print(f"report.html: {(out / 'report.html').stat().st_size / 1e6:.1f} MB")
    for query in (
        "select risk_tier, count(*) from customer_risk group by all",
        "from customer_risk order by churn_probability desc limit 1000",
        f"from customer_risk where customer_id = '{someone}'",
    ):
        with duckdb.connect(out / "churn.duckdb", read_only=True) as db:
            started = time.perf_counter()
            db.execute(query).fetchall()
            print(f"{1000 * (time.perf_counter() - started):4.0f} ms  {query}")


def tenfold(folder: Path) -> None:
    file = resized(shop(1_000_000, folder), 10**7, folder / "ten.parquet")
    options = ("--set", "memory_limit=4GB", "--out", folder / "out")
    timed("churn run, ten million customers in 4 GB", CHURN, "run", file, *options)


def database(folder: Path) -> None:
    """Reading and writing alone, each in a process of its own, beside psql's."""
    file, out, dump = shop(1_000_000, folder), folder / "out", folder / "dump.csv"
    lines = written(f"from '{file}' limit 10000000", folder / "lines.csv")
    timed("churn run, a million customers", CHURN, "run", file, "--out", out)
    passwords = ("PGPASSWORD", "CHURN_PASSWORD", "CHURN_WRITE_TO_PASSWORD")
    os.environ.update(dict.fromkeys(passwords, servers.PASSWORD))
    with servers.postgres() as url:

        def psql(what: str, *statements: str) -> float:
            commands = (f"--command={statement}" for statement in statements)
            return timed(what, servers.program("psql"), url, "-v", "ON_ERROR_STOP=1", *commands)

        kinds = {"amount": "numeric(12, 2)", "ordered_at": "timestamp", "quantity": "integer"}
        names = duckdb.read_parquet(str(file)).columns
        table = f"create table orders ({', '.join(f'{n} {kinds.get(n, TEXT)}' for n in names)})"
        psql("loading", table, f"\\copy orders from '{lines}' csv header", "vacuum analyze")
        in_turns(
            lambda: psql("COPY of ten million lines to a file", f"\\copy orders to '{dump}' csv"),
            lambda: timed("reading them", sys.executable, "-c", READ, url),
        )
        timed("churn check of them", CHURN, "check", url, "--table", "orders")

        write = (sys.executable, "-c", WRITE, out, url)
        timed("the first --write-to", *write)
        psql("dumping", *(f"\\copy churn.{n} to '{folder / n}' csv" for n in KEYS))
        psql("", *(f"create table {n} (like churn.{n} including all)" for n in KEYS))
        copies = [f"truncate {', '.join(KEYS)}"]
        copies += [f"\\copy {name} from '{folder / name}' csv" for name in KEYS]
        in_turns(
            lambda: psql("COPY of the six marts from files", *copies),
            lambda: timed("--write-to, over the last run's rows", *write),
        )


def spark(folder: Path) -> None:
    """The driver is dbt's process and its JVM. The workers are no children of it."""
    from cluster import cluster

    million = shop(1_000_000, folder)
    files = {100_000: resized(million, 100_000, folder / "tenth.parquet"), 1_000_000: million}
    with cluster(folder) as environment:
        for customers, file in files.items():
            options = ("--target", "spark", "--out", folder / str(customers))
            started, peaks = time.perf_counter(), {}
            driver = psutil.Popen(
                [CHURN, "run", f"parquet.`{file}`", *options], env=os.environ | environment
            )
            while driver.poll() is None:
                with contextlib.suppress(psutil.Error):
                    for process in (driver, *driver.children(recursive=True)):
                        name, size = process.name(), process.memory_info().rss / 2**30
                        peaks[name] = max(peaks.get(name, 0), round(size, 2))
                time.sleep(0.25)
            seconds = time.perf_counter() - started
            memory = f"{peaks['churn']} GB in Python and {peaks['java']} in Java"
            print(f"Spark, {customers:,} customers: {seconds:.0f} s, {memory}", flush=True)


def _trivial_project(folder: Path, model: str, code: str, **more: object) -> Path:
    (folder / "models").mkdir(parents=True)
    (folder / "models" / model).write_text(code)
    project = {"name": "trivial", "profile": "trivial", **more}
    project["flags"] = {"send_anonymous_usage_stats": False}
    (folder / "dbt_project.yml").write_text(json.dumps(project))
    (folder / "profiles.yml").write_text(
        "trivial: {target: dev, outputs: {dev: {type: duckdb, path: trivial.duckdb}}}"
    )
    return folder


def host(folder: Path) -> None:
    file, package = shop(100_000, folder), folder / "package"
    orders = f"{{{{ config(materialized='table') }}}} select * from '{file}'"
    given = {"churn": {"transactions_table": "{{ ref('orders') }}"}}
    project = _trivial_project(folder / "host", "orders.sql", orders, vars=given)
    (project / "packages.yml").write_text(json.dumps({"packages": [{"local": str(package)}]}))
    timed("churn init", CHURN, "init", package)
    timed("dbt deps", DBT, "deps", cwd=project)
    build = (DBT, "build", "--threads=2")
    timed("the host's own orders, and its first parse", *build, "-s", "orders", cwd=project)
    timed("dbt build of the package, 100,000 customers", *build, "--exclude=orders", cwd=project)
    timed("churn run, the same rows", CHURN, "run", file, "--out", folder / "out")


def small(folder: Path) -> None:
    project, file = folder / "project", GIVEN.small_shop or shop(1500, folder)
    timed("churn --help", CHURN, "--help")
    timed("churn check, 1,500 customers", CHURN, "check", file)
    timed("churn init", CHURN, "init", project)
    python = _trivial_project(folder / "python", "one.py", TRIVIAL_PYTHON)
    in_turns(
        lambda: timed("dbt build, one Python model, same imports", DBT, "build", cwd=python),
        lambda: timed("churn run, 1,500 customers", CHURN, "run", file, "--out", folder / "out"),
    )

    timed("dbt build, the generated shop", DBT, "build", cwd=project)
    sql = _trivial_project(folder / "sql", "one.sql", "select 1 as one\n")
    timed("dbt build, one SQL model", DBT, "build", cwd=sql)

    def rebuilt(root: Path, path: str) -> float:
        with (root / path).open("a") as model:
            model.write("-- edited\n")
        name = Path(path).stem
        return timed(f"dbt build -s {name}, after an edit", DBT, "build", "-s", name, cwd=root)

    in_turns(
        lambda: rebuilt(sql, "models/one.sql"),
        lambda: rebuilt(project, "dbt_project/models/features/basket_features.sql"),
    )


if __name__ == "__main__":
    inputs = (csv, events, labelled, effects, subscriptions)
    cases = {
        f.__name__: f for f in (small, *inputs, daily, million, tenfold, host, database, spark)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", choices=cases)
    parser.add_argument("--shop", type=Path)
    parser.add_argument("--small-shop", type=Path)
    GIVEN = parser.parse_args()
    for name in GIVEN.cases:
        with tempfile.TemporaryDirectory() as scratch:
            cases[name](Path(scratch))
