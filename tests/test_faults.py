"""Whatever goes wrong, the last published results stay whole and the next run works."""

import os
import resource
import signal
import subprocess
import time

import duckdb
import pytest

from helpers import BIN, ROOT, churn, copy_of, dbt, files_of, one, query, risk, saved, simulated


@pytest.fixture
def out(shop, tmp_path):
    return copy_of(shop, tmp_path)


@pytest.fixture
def orders(shop_tables, tmp_path):
    return files_of(shop_tables, tmp_path)[0]


def started(orders, out, until):
    command = [BIN / "churn", "run", orders, "--out", out]
    process = subprocess.Popen(
        command,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # a background shell ignores it
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert any(until in line for line in process.stdout)
    return process


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "There is no file"),
        ("name,total\na,1\n", "has no column for customer_id"),
        ("customer,date\na,never\n", "no readable date"),
        ("customer,date\na,2024-01-01\nb,2024-02-01\n", "too little history"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(shop, out, tmp_path, text, message):
    if text:
        (tmp_path / "bad.csv").write_text(text)
    said = churn("run", tmp_path / "bad.csv", "--out", out, fails=True)
    assert message in said.splitlines()[-1]
    for name in ("churn.duckdb", "report.html", "work/build.duckdb"):
        assert (out / name).read_bytes() == (shop / name).read_bytes()


def test_a_generated_shop_never_replaces_real_results(out):
    assert "must not replace" in churn("demo", "--out", out, fails=True)
    (out / "work/build.duckdb").unlink()
    assert "must not replace" in dbt("build", out=out, fails=True)


def test_another_business_with_the_same_ids_is_noticed(out, tmp_path):
    other = saved(simulated(seed=9)["transactions"], tmp_path / "other.parquet")
    assert "looks like another business" in churn("run", other, "--out", out, fails=True)


@pytest.mark.parametrize("name", ["report.html", "churn.duckdb", "work", "history"])
def test_a_file_that_no_run_wrote_is_left_alone(orders, tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert "was not written by churn" in churn("run", orders, "--out", tmp_path, fails=True)
    assert (tmp_path / name).read_text() == "mine"


@pytest.mark.slow
def test_kills_and_ctrl_c_at_any_stage_lose_nothing(shop, out, orders):
    stages = [
        ("Reading", 0.2),
        ("features", 0),
        ("Scoring", 0.5),
        ("Choosing", 1.2),
        ("Publishing", 0.1),
    ]
    stops = [
        *((*stage, signal.SIGKILL) for stage in stages),
        ("Reading", 0.1, signal.SIGINT),
        ("Fitting", 0, signal.SIGINT),
    ]
    for stage, wait, how in stops:
        process = started(orders, out, stage)
        time.sleep(wait)
        process.send_signal(how)
        assert "Traceback" not in process.communicate()[0]
        assert process.returncode
        assert risk(out).equals(risk(shop))
    churn("run", orders, "--out", out)
    assert len(query(out, "from run_history")) == 2


@pytest.mark.slow
@pytest.mark.parametrize("largest_file", [100_000, 6_000_000])
def test_a_full_disk_loses_nothing(shop, out, orders, largest_file):
    def run_out_of_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))

    said = churn("run", orders, "--out", out, fails=True, preexec_fn=run_out_of_room)
    assert "Make room" in said
    assert risk(out).equals(risk(shop))
    churn("run", orders, "--out", out)


@pytest.mark.slow
def test_a_second_run_stops_another_folder_goes_on_and_a_reader_blocks_nothing(
    out, orders, tmp_path
):
    with duckdb.connect(out / "churn.duckdb", read_only=True) as reader:
        before = reader.sql("select count(*), max(as_of) from customer_risk").fetchall()
        first = started(orders, out, "Building")
        assert "Another run is using" in churn("run", orders, "--out", out, fails=True)
        elsewhere = tmp_path / 'l\'été "2" {{ 1 }} [x] #%'
        churn("run", orders, "--out", elsewhere, "--set", "memory_limit=200MB")
        first.communicate()
        assert first.returncode == 0
        assert reader.sql("select count(*), max(as_of) from customer_risk").fetchall() == before
    assert one(out, "select as_of from run_summary")[0].date() > before[0][1]
    assert risk(elsewhere).equals(risk(out))


def test_logs_hold_no_customer(shop, demo):
    for log in (shop / "work/logs/dbt.log", demo.with_suffix(".logs") / "dbt.log"):
        assert "customer_risk" in log.read_text()
        assert "C000" not in log.read_text()


@pytest.mark.slow
def test_a_run_opens_no_network_connection(orders, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        "reaching = ('socket.connect', 'socket.getaddrinfo')\n"
        "sys.addaudithook(lambda event, _: event in reaching and os._exit(9))\n"
    )
    said = churn(
        "run", orders, "--out", tmp_path / "out", env=os.environ | {"PYTHONPATH": str(tmp_path)}
    )
    assert "Results are in" in said
