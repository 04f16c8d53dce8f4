"""Scoring with a stored model, and what is kept from run to run."""

import json
import shutil
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from pandas.testing import assert_frame_equal
from sklearn.metrics import brier_score_loss, roc_auc_score

from churn.archive import campaigns, people, readings, runs
from churn.archive.models import ModelFile
from churn.archive.store import Store
from churn.errors import ChurnError
from churn.ingest.people import ALIASES
from churn.modelling.survival import CoxModel
from churn.modelling.training import refitted
from churn.warehouse.on_duckdb import DuckDB
from churn.warehouse.sql import no_rows, typed_rows
from helpers import AS_OF, ROOT, churn, copy_of, dbt, files_of, one, query, risk, saved, working

LATER = "2025-12-31"


def members(out):
    return pd.read_parquet(out / "history/campaigns/summer.parquet").set_index("customer_id")


def buyers(orders, after, days):
    ahead = (orders.ordered_at - pd.Timestamp(after)).dt.days
    return orders[ahead.between(1, days) & (orders.amount > 0)].customer_id


def test_scoring_trains_nothing_and_keeps_the_earlier_run(scored, shop):
    history = query(scored, "select as_of::text as day, trained_on::text as model from run_history")
    assert history.to_numpy().tolist() == [[AS_OF, AS_OF], [LATER, AS_OF]]
    assert working(scored, "from training_set").empty
    for mart in json.loads((shop / f"history/models/{AS_OF}.json").read_text())["tables"]:
        rows = f"from {mart} order by all"
        assert_frame_equal(working(scored, rows), working(shop, rows), obj=mart)
    assert churn("health", "--out", scored).startswith("fine")


def test_tier_moves_are_the_customers_whose_tier_differs(scored, shop):
    now = risk(scored).risk_tier
    before = risk(shop).risk_tier.reindex(now.index)
    moves = query(scored, "from tier_moves").set_index("customer_id")
    assert set(moves.index) == set(now.index[now != before])
    assert set(moves.query("is_newly_high").index) == set(
        now.index[(now == "High") & (before != "High")]
    )


def test_a_small_campaign_holds_out_half_of_each_action_the_same_every_time(scored, shop, tmp_path):
    held = members(scored).groupby("action").is_control
    assert (held.sum() == (held.size() + 1) // 2).all()
    assert len(pd.read_csv(scored / "campaigns/summer.csv")) == (~members(scored).is_control).sum()
    out = copy_of(shop, tmp_path)
    assert "points of retention" in churn("campaign", "summer", "--out", out)
    assert members(out).is_control.to_dict() == members(scored).is_control.to_dict()
    assert "never replaced" in churn("campaign", "summer", "--out", out, fails=True)
    assert "in an open campaign" in churn("campaign", "again", "--out", out, fails=True)


def test_a_campaign_is_measured_by_assignment(scored, shop_tables):
    emailed = members(scored).query("action == 'Email'")
    kept = emailed.index.isin(buyers(shop_tables["transactions"], AS_OF, 180))
    contacted, control = kept[~emailed.is_control].mean(), kept[emailed.is_control].mean()
    result = one(
        scored, "select retention_gain, save_rate from campaign_results where action = 'Email'"
    )
    assert tuple(result) == pytest.approx(
        (contacted - control, 1 - (1 - contacted) / (1 - control))
    )


def test_in_the_track_record_the_control_group_stands_in_for_the_contacted(
    scored, shop, shop_tables
):
    then, arms = risk(shop).churn_probability.dropna(), members(scored)
    weight = (arms.is_control / arms.groupby("action").is_control.transform("mean")).reindex(
        then.index, fill_value=1
    )
    silent = ~then.index.isin(buyers(shop_tables["transactions"], AS_OF, 180))
    expected = (
        np.average(silent, weights=weight),
        brier_score_loss(silent, then, sample_weight=weight),
        roc_auc_score(silent, then, sample_weight=weight),
    )
    record = "select actual_rate, brier, roc_auc from track_record"
    record += " where risk_tier is null and within_days = 180"
    assert tuple(one(scored, record)) == pytest.approx(expected)


def test_one_customer_gets_the_same_score_and_replaces_nothing(scored, shop_tables, tmp_path):
    out, customer = copy_of(scored, tmp_path), risk(scored).query("risk_tier == 'Medium'").index[-1]
    own = {role: table[table.customer_id == customer] for role, table in shop_tables.items()}
    churn("score", *files_of(own, tmp_path), "--out", out)
    (score,) = pd.read_csv(out / "subset.csv").churn_probability
    assert score == pytest.approx(risk(scored).churn_probability[customer], abs=1e-4)
    for name in ("churn.duckdb", f"history/scores/{LATER}.parquet"):
        assert (out / name).read_bytes() == (scored / name).read_bytes()


def test_scoring_refuses_data_unlike_the_models(shop, shop_tables, tmp_path):
    out, files = copy_of(shop, tmp_path), files_of(shop_tables, tmp_path)
    assert "Add --customers FILE" in churn("score", files[0], "--out", out, fails=True)
    assert "window_days=180" in churn(
        "score", *files, "--out", out, "--set", "window_days=90", fails=True
    )
    recent = shop_tables["transactions"].query("ordered_at > '2024-12-24'")
    said = churn("score", saved(recent, tmp_path / "w.csv"), *files[1:], "--out", out, fails=True)
    assert "would look new" in said
    assert "no model from 2025-01-01" in churn(
        "score", *files, "--out", out, "--as-of", "2025-01-01", fails=True
    )


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_history_opens_whole(tmp_path, version):
    fixture, day = ROOT / f"tests/fixtures/format_{version}", date(2026, 1, 1)
    store = Store(Path(shutil.copytree(fixture / "history", tmp_path / "history")))
    expected = pd.read_parquet(fixture / "expected.parquet")
    assert store.version == version
    with DuckDB.connected() as db:
        db.execute("create schema landed")
        db.land("aliases", no_rows(ALIASES))
        stored = ModelFile.latest(store, None).tables
        scoring, cox = (
            db.relation(typed_rows(*stored[name].values()))
            for name in ("scoring_models", "survival_model")
        )
        rows = pq.read_table(fixture / "expected.parquet")
        chances = refitted(scoring)[None].model.predict(rows)
        assert chances == pytest.approx(expected.churn_probability.to_numpy(), abs=1e-6)
        survival = CoxModel.read(cox).survival(rows, 365)
        assert survival == pytest.approx(expected.one_year_survival.to_numpy(), abs=1e-6)

        nobody = f"({no_rows(runs.POINT_TYPES)})"
        points = db.rows(runs.risk_points(db, store, nobody, day, is_replayed=False))
        assert len({point["as_of"] for point in points}) == 2
        assert {row["within_days"] for row in readings.track_record(store, day, [])} == {30, 180}
        assert any(row["is_control"] for row in db.rows(campaigns.members_so_far(db, store, day)))
        if version > 1:
            person = db.rows(f"from {store.whole(db, 'aliases')} order by all")[0]
            assert people.names_of(db, store, person["alias"])[0] == person["customer_id"]
            assert db.rows(f"select name_hash, source, said_on from {store.whole(db, 'opt_outs')}")


def test_a_whole_build_on_the_first_releases_history_gives_that_releases_scores(tmp_path):
    fixture, out = ROOT / "tests/fixtures/release_0_1", tmp_path / "out"
    shutil.copytree(fixture / "history", out / "history")
    churn("score", fixture / "orders.parquet", "--as-of", "2025-12-31", "--out", out)
    ours = risk(out).churn_probability.reset_index()
    assert_frame_equal(ours, pd.read_parquet(fixture / "expected.parquet"), rtol=0, atol=1e-6)
    tables = json.loads((fixture / f"history/models/{AS_OF}.json").read_text())["tables"]
    for mart in ("hazard_ratios", "leaderboard", "feature_importance", "logistic_coefficients"):
        assert len(query(out, f"from {mart}")) == len(tables[mart]["rows"]) > 0
    assert set(query(out, "from campaign_results").campaign) == {"summer"}


def test_history_from_a_newer_release_is_refused(tmp_path):
    (tmp_path / "format.json").write_text(json.dumps({"version": 3}))
    with pytest.raises(ChurnError, match="Upgrade churn"):
        Store(tmp_path)


@pytest.mark.slow
def test_history_survives_dbt_and_the_score_selector_repeats_a_runs_scores(scored, tmp_path):
    out = copy_of(scored, tmp_path)
    dbt("build", "--full-refresh", out=out)
    trained = risk(out)
    dbt("build", "--selector", "score", out=out)
    assert risk(out).equals(trained)
    assert list(query(out, "from run_history").trained_on.astype(str)) == [AS_OF, LATER]
    assert members(out).equals(members(scored))


@pytest.mark.slow
def test_backdated_and_corrected_orders_are_scored_as_from_nothing(scored, shop_tables, tmp_path):
    orders, before = shop_tables["transactions"].copy(), risk(scored)
    backdated, corrected = before.query("purchases_total > 2").index[:2]
    first_lines = (
        orders.query("amount > 0").sort_values("ordered_at").groupby("customer_id").head(1)
    )
    at = dict(zip(first_lines.customer_id, first_lines.index, strict=True))
    forgotten = orders.loc[[at[backdated]]].assign(order_id="late", amount=40.0)
    forgotten["ordered_at"] -= pd.Timedelta(days=1)
    orders.loc[at[corrected], "amount"] += 100
    files = files_of(shop_tables | {"transactions": pd.concat([orders, forgotten])}, tmp_path)

    daily, bare = copy_of(scored, tmp_path), tmp_path / "bare"
    shutil.copytree(scored / "history", bare / "history")
    for out in (daily, bare):
        churn("score", *files, "--out", out)
    assert_frame_equal(risk(daily), risk(bare), check_exact=True)
    more_spent = (risk(daily).spend_total - before.spend_total).round(2)
    assert more_spent[more_spent != 0].to_dict() == {backdated: 40, corrected: 100}


@pytest.mark.slow
def test_a_run_for_an_earlier_day_knows_nothing_later(scored, shop, shop_tables, tmp_path):
    out = copy_of(scored, tmp_path)
    churn("score", *files_of(shop_tables, tmp_path), "--as-of", AS_OF, "--out", out)
    assert risk(out).churn_probability.equals(risk(shop).churn_probability)
    assert set(query(out, "from campaign_results").verdict) == {"open"}
    assert query(out, "from track_record").empty
    assert not query(out, "from contact_list").customer_id.isin(members(out).index).any()
    assert (out / f"history/scores/{LATER}.parquet").exists()


@pytest.mark.slow
def test_a_backfill_gives_a_track_record_that_an_independent_calculation_confirms(
    shop, shop_tables, tmp_path
):
    out = copy_of(shop, tmp_path)
    churn("backfill", "--months", "1", "--out", out)
    record = query(out, "from track_record where risk_tier is null")
    assert list(record.is_replayed) == [True]
    for reading in record.itertuples():
        then = pd.read_parquet(out / f"history/scores/{reading.as_of.date()}.parquet").dropna(
            subset="churn_probability"
        )
        silent = ~then.customer_id.isin(buyers(shop_tables["transactions"], reading.as_of, 30))
        assert reading.trained_on == reading.as_of
        assert reading.roc_auc == pytest.approx(
            roc_auc_score(silent, -then.purchase_probability_30d)
        )
    assert risk(out).equals(risk(shop))
