"""Whatever goes wrong, the last published results stay whole and the next run works."""

import functools
import resource
import signal
import subprocess
import time
from pathlib import Path

import duckdb
import pytest

from churn.errors import ChurnError
from churn.folder import Folder
from helpers import (
    BIN,
    ROOT,
    churn,
    copy_of,
    dbt,
    files_of,
    query,
    risk,
    saved,
    simulated,
    working,
)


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
        ("customer,date\na,2024-01-01\nb,2024-02-01\n", "too little history"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(shop, out, tmp_path, text, message):
    if text:
        (tmp_path / "bad.csv").write_text(text)
    said = churn("run", tmp_path / "bad.csv", "--out", out, fails=True)
    assert message in said.splitlines()[-1]
    for name in ("churn.duckdb", "report.html", "settings.yml"):
        assert (out / name).read_bytes() == (shop / name).read_bytes()
    landed = "select count(*), sum(amount) from landed.transactions"
    assert working(out, landed).equals(working(shop, landed))


def test_a_generated_shop_never_replaces_real_results(out):
    assert "must not replace" in churn("demo", "--out", out, fails=True)
    (out / "settings.yml").unlink()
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
def test_kills_ctrl_c_a_second_run_and_a_reader_lose_nothing(shop, out, orders):
    stops = [
        ("Reading", 0.2, signal.SIGKILL),
        ("Reading", 0.1, signal.SIGINT),
        ("Publishing", 0.1, signal.SIGKILL),
    ]
    for stage, wait, how in stops:
        process = started(orders, out, stage)
        time.sleep(wait)
        process.send_signal(how)
        assert "Traceback" not in process.communicate()[0]
        assert process.returncode
        assert risk(out).equals(risk(shop))

    with duckdb.connect(out / "churn.duckdb", read_only=True) as reader:
        first = started(orders, out, "Building")
        assert "Another run is using" in churn("run", orders, "--out", out, fails=True)
        first.communicate()
        assert first.returncode == 0
        assert len(reader.table("run_history")) == 1
    assert len(query(out, "from run_history")) == 2


@pytest.mark.slow
def test_a_full_disk_loses_nothing(shop, out, orders):
    for largest_file, arguments in (
        (2_000, ["campaign"]),
        (100_000, ["run", orders]),
        ((out / "work/build.duckdb").stat().st_size + 10**6, ["run", orders]),
    ):
        limit = functools.partial(resource.setrlimit, resource.RLIMIT_FSIZE, (largest_file,) * 2)
        assert "Make room" in churn(*arguments, "--out", out, fails=True, preexec_fn=limit)
        assert risk(out).equals(risk(shop))
    assert not list(out.glob("history/campaigns/*.parquet"))


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_rename_that_fails_midway_leaves_no_mix_of_two_runs(tmp_path, monkeypatch, is_killed):
    folder, names, replace = Folder(tmp_path), ["a", "b", "c"], Path.replace

    def publish(text):
        with folder.locked(), folder.drafts() as drafts:
            for name in names:
                (drafts / name).write_text(text)
            folder.move_in(drafts, names)

    def fail_at_b(path, target):
        if path.parts[-2:] == ("drafts", "b"):
            raise PermissionError(13, "held open")
        return replace(path, target)

    publish("old")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", fail_at_b)
        if is_killed:
            patch.setattr(Folder, "_put_back", lambda _: None)
        with pytest.raises(ChurnError, match="the last results stay"):
            publish("new")
    assert (tmp_path / "a").read_text() == ("new" if is_killed else "old")
    with folder.locked():
        assert [(tmp_path / name).read_text() for name in names] == ["old"] * 3


def test_an_export_that_has_lost_customers_is_refused_unless_the_user_says_so(
    out, shop_tables, tmp_path
):
    most = shop_tables["transactions"].query("customer_id.str[-1] > '0'", engine="python")
    file = saved(most, tmp_path / "most.parquet")
    assert "only a part of the history" in churn("run", file, "--out", out, fails=True)
    dbt("run", "-s", "+landing", out=out, transactions=file, allow_fewer_customers=True)


def test_logs_hold_no_customer(shop, demo):
    for log in (shop / "work/logs/dbt.log", demo.with_suffix(".logs") / "dbt.log"):
        assert "customer_risk" in log.read_text()
        assert "C000" not in log.read_text()
