"""The same project on a standalone Spark cluster gives what it gives on DuckDB."""

import os

import duckdb
import pandas as pd
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal

from helpers import AS_OF, churn, copy_of, dbt, files_of, query, risk, saved, working

pytestmark = pytest.mark.spark
HISTORY_MARTS = {
    "run_history": "as_of",
    "customer_risk_history": ["customer_id", "as_of"],
    "tier_moves": "customer_id",
    "track_record": ["within_days", "risk_tier"],
    "campaign_results": "action",
    "model_health": "as_of",
}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    from cluster import cluster

    folder = tmp_path_factory.mktemp("cluster")
    with cluster(folder) as environment, pytest.MonkeyPatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, value)
        yield folder


@pytest.fixture(scope="module")
def spark_demo(cluster):
    dbt("build", "--target", "spark", out=cluster / "demo")
    return cluster / "demo"


def table(out, name, schema="churn"):
    """Read from its files, without Spark."""
    return pd.read_parquet(out / f"lakehouse/spark-warehouse/{schema}.db/{name}")


def assert_same(ours, duckdbs, key, **tolerance):
    def plain(frame):
        frame = frame.drop(columns=["all_settings", "earlier_purchase_days"], errors="ignore")
        # Through DuckDB, dates and decimals get one type whichever library read them.
        frame = duckdb.from_arrow(pa.table(frame)).df().sort_values(key, ignore_index=True)
        return frame.dropna(axis="columns", how="all").convert_dtypes()

    assert len(ours) > 0
    assert_frame_equal(plain(ours), plain(duckdbs), check_dtype=False, check_like=True, **tolerance)


def as_tables(tables, folder):
    return [
        f"parquet.`{name}`" if os.sep in str(name) else name for name in files_of(tables, folder)
    ]


def test_both_workers_run_an_executor(spark_demo, cluster):
    assert spark_demo.joinpath("report.html").exists()
    logs = [next(worker.glob("app-*/*/stderr")) for worker in cluster.glob("worker_?")]
    assert [("Finished task" in log.read_text()) for log in logs] == [True, True]


def test_features_and_labels_equal_duckdbs(spark_demo, demo):
    for name in ("stg_customers", "labels", "training_set"):
        ours = table(spark_demo, name, "churn_work")
        key = "customer_key" if name == "stg_customers" else "snapshot_id"
        assert_same(ours, working(demo, f"from {name}"), key, check_exact=True)
    ours = table(spark_demo, "customer_features")
    assert_same(ours, query(demo, "from customer_features"), "customer_id", check_exact=True)


def test_every_customer_gets_duckdbs_probability_reasons_and_action(spark_demo, demo):
    ours, theirs = table(spark_demo, "customer_risk"), query(demo, "from customer_risk")
    assert_same(ours, theirs, "customer_id", rtol=0, atol=1e-4)


def test_every_mart_is_there_and_the_backtest_agrees(spark_demo, demo):
    for name in query(demo, "from duckdb_tables()").table_name:
        ours, theirs = table(spark_demo, name), query(demo, f"from {name}")
        assert (name, list(ours), len(ours)) == (name, list(theirs), len(theirs))
    board = table(spark_demo, "leaderboard")
    assert_same(board, query(demo, "from leaderboard"), "model_name", rtol=0, atol=1e-4)


@pytest.mark.usefixtures("cluster")
def test_tables_go_through_a_run_a_campaign_a_later_score_and_forgetting(
    shop, shop_tables, tmp_path
):
    out, theirs = tmp_path / "spark", copy_of(shop, tmp_path)
    profiles = shop_tables["customers"].astype({"do_not_contact": float})
    (tmp_path / "lake").mkdir()
    tables = as_tables(shop_tables | {"customers": profiles}, tmp_path / "lake")
    churn("run", *tables, "--as-of", AS_OF, "--out", out, "--target", "spark")
    assert_same(table(out, "customer_risk"), risk(shop).reset_index(), "customer_id", atol=1e-4)

    for folder, inputs in ((out, tables), (theirs, files_of(shop_tables, tmp_path))):
        churn("campaign", "summer", "--out", folder)
        churn("score", *inputs, "--out", folder)
    listed = pd.read_csv(theirs / "campaigns/summer.csv").customer_id.str.removeprefix("'")
    assert set(table(out, "campaign_lists").customer_id) == set(listed)
    for name, key in HISTORY_MARTS.items():
        assert_same(table(out, name), query(theirs, f"from {name}"), key, atol=1e-4)

    other = shop_tables["transactions"].assign(customer_id=lambda rows: "X" + rows.customer_id)
    name = f"parquet.`{saved(other, tmp_path / 'other.parquet')}`"
    assert "another business" in churn("run", name, "--out", out, fails=True)

    before = set(table(out, "customer_risk").customer_id)
    (person,) = (customer for customer in before if "'" in customer)
    churn("forget", person, "--out", out)
    assert set(table(out, "customer_risk").customer_id) == before - {person}
    for path in (out / "lakehouse/spark-warehouse").rglob("*.parquet"):
        assert person not in set(pd.read_parquet(path).get("customer_id", ())), path


@pytest.mark.usefixtures("cluster")
def test_a_table_that_cannot_be_taken_as_it_stands_is_refused(shop_tables, tmp_path):
    orders = saved(shop_tables["transactions"].assign(currency="EUR"), tmp_path / "orders.parquet")
    options = ("--target", "spark", "--out", tmp_path / "out")
    assert "--column currency=" in churn("run", f"parquet.`{orders}`", *options, fails=True)
    assert "cannot read it as a table" in churn("run", "lake.missing", *options, fails=True)
    (tmp_path / "out/spark.id").unlink()
    assert "so it is left alone" in churn("run", "lake.missing", *options, fails=True)


@pytest.mark.usefixtures("cluster")
def test_an_untidy_table_lands_as_the_same_file_does(shop_tables, tmp_path):
    orders = shop_tables["transactions"].assign(status="paid", email=None)
    # With order ids, a file's blank cells would be filled from the order's other lines.
    orders = orders.astype({"email": "string"}).drop(columns="order_id")
    orders.loc[::50, "status"] = "Payment failed"
    orders.loc[1::50, "customer_id"] = "guest"
    orders.loc[2::50, "customer_id"] = " " + orders.customer_id[2::50]
    orders.loc[3::500, "amount"] = None
    orders.loc[5, "ordered_at"] = pd.Timestamp("1999-01-01")
    file, ours, theirs = saved(orders, tmp_path / "a.parquet"), tmp_path / "a", tmp_path / "b"
    models = ("run", "-s", "+purchase_days", "return_days")
    dbt(*models, "--target", "spark", out=ours, transactions=f"parquet.`{file}`")
    dbt(*models, out=theirs, transactions=file)

    for kind in ("purchase", "return"):
        days, key = table(ours, f"{kind}_days", "churn_work"), ["customer_key", f"{kind}_date"]
        assert_same(days, working(theirs, f"from {kind}_days"), key)
    account = table(ours, "account", "churn_landed").query("topic == 'set aside'")
    expected = working(theirs, "from landed.account where topic = 'set aside'")
    assert set(account.detail) == set(expected.detail)
    assert len(account) == 4
