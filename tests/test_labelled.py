"""A table of one row per customer, and the audit of the logistic model."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from accuracy import settings_in
from sklearn.metrics import roc_auc_score

from churn.modelling import logistic
from churn.modelling.audit import audit
from churn.modelling.data import Training
from churn.modelling.training import backtested
from helpers import built_to, check, churn, copy_of, dbt, one, query, refusal, risk, saved, working

SCORES = "from customer_scores order by customer_id"


def test_every_row_is_scored_about_as_well_as_by_the_truth(labelled, subscribers):
    table, truth = subscribers
    scores, known = query(labelled, SCORES), table.Churned.notna()
    assert list(scores.customer_id) == list(table["Customer ID"])
    assert np.abs(scores.churn_probability - truth).mean() < 0.03
    outcome = table.Churned[known] == "yes"
    ours = roc_auc_score(outcome, scores.churn_probability[known])
    assert ours == pytest.approx(roc_auc_score(outcome, truth[known]), abs=0.01)


def test_the_split_is_60_20_20_within_each_outcome(labelled):
    counts = query(labelled, SCORES).groupby("is_churned").split.value_counts(normalize=True)
    for outcome in (True, False):
        expected = {"fit": 0.6, "validation": 0.2, "test": 0.2}
        assert counts[outcome].to_dict() == pytest.approx(expected, abs=0.003)


def test_those_who_churned_are_on_no_contact_list(labelled, subscribers):
    gone = set(subscribers[0].query("Churned == 'yes'")["Customer ID"])
    assert set(risk(labelled).query("risk_tier == 'Churned'").index) == gone
    above = risk(labelled).query("churn_probability > 0.3").index
    assert set(query(labelled, "from contact_list").customer_id) == set(above)


def test_unique_text_is_no_feature_and_a_duration_adds_the_cox_model(labelled):
    assert "notes" not in one(labelled, "select features from model_card")[0]
    longer = query(labelled, "from hazard_ratios where baseline = 'monthly'")
    odds = query(labelled, "from logistic_coefficients where label like '%against monthly'")
    assert longer.ratio_high.max() < 1
    assert odds.odds_ratio.max() < 1


def test_the_sql_view_scores_as_python_does(labelled):
    both = query(labelled, "from logistic_scores sql join customer_scores using (customer_id)")
    assert len(both) == 3200
    assert np.abs(both.churn_probability - both.churn_probability_1).max() < 1e-9


def read(table, tmp_path, *options):
    return check(saved(table, tmp_path / "in.csv"), "--label", "Churned", *options)


@pytest.mark.parametrize(
    ("of_churners", "share", "of_others"),
    [("price", 1, None), ("Cancelled", 0.85, "Active"), (0.0, 0.3, 12.5)],
)
def test_a_column_that_gives_the_answer_away_is_no_feature_whatever_its_header(
    subscribers, tmp_path, of_churners, share, of_others
):
    table = subscribers[0]
    is_marked = (table.Churned == "yes") & (np.random.default_rng(0).random(len(table)) < share)
    found = read(table.assign(x=np.where(is_marked, of_churners, of_others)), tmp_path)
    assert "gives the answer away" in found["inputs"][0]["unused_columns"]["x"]
    assert found["features"] == ["Autopay", "Contract", "Monthly charge", "Tenure months"]


def test_two_columns_that_give_the_answer_away_between_them_are_named(subscribers, tmp_path):
    table = subscribers[0]
    coin = np.random.default_rng(0).random(len(table)) < 0.5
    file = saved(table.assign(a=coin, b=coin ^ (table.Churned == "yes")), tmp_path / "in.csv")
    assert "together give the answer away" in refusal(file, "--label", "Churned")


@pytest.mark.parametrize("seed", range(3))
def test_noise_in_a_small_table_is_not_taken_for_a_leak(tmp_path, seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(60, 8)).round(4)).add_prefix("x")
    assert len(read(table.assign(Churned=np.arange(60) % 3 == 0), tmp_path)["features"]) == 8


def test_rows_that_stand_twice_count_once(subscribers, tmp_path):
    table = subscribers[0].dropna().drop(columns=["Customer ID", "Notes"]).drop_duplicates()
    assert read(pd.concat([table, table]), tmp_path)["customers"] == len(table)


@pytest.mark.parametrize(
    ("header", "left", "stayed"),
    [("is_active", 0, 1), ("Retained", "no", "yes"), ("status", "Cancelled", "Active")],
)
def test_a_label_may_say_who_stayed(subscribers, tmp_path, header, left, stayed):
    table = subscribers[0].dropna()
    gone = table.pop("Churned") == "yes"
    file = saved(table.assign(**{header: np.where(gone, left, stayed)}), tmp_path / "in.csv")
    assert check(file, "--label", header)["churned"] == gone.sum()


def test_a_label_that_could_mean_either_is_a_question(subscribers, tmp_path):
    table = subscribers[0].dropna().copy()
    table["y"] = 1 * (table.pop("Churned") == "no")
    file = saved(table, tmp_path / "in.csv")
    assert "churned_value" in refusal(file, "--label", "y")
    found = check(file, "--label", "y", "--set", "churned_value=0")
    assert found["churned"] < found["stayed"]


def test_the_audit_passes_and_is_published(labelled, tmp_path):
    out = copy_of(labelled, tmp_path)
    churn("audit", "--out", out)
    checks = query(out, "from audit_checks")
    assert len(checks) == 16
    assert checks.has_passed.all()
    assert "16 of 16 checks" in (out / "report.html").read_text(encoding="utf-8")


def test_the_audit_fails_when_the_gradient_is_wrong(labelled, monkeypatch):
    right = logistic.gradient
    monkeypatch.setattr(logistic, "gradient", lambda *problem: right(*problem) * 1.001)
    with duckdb.connect(labelled / "work/build.duckdb", read_only=True) as db:
        data = Training.read(db.table("training_set"), db.table("feature_catalog"), settings_in(db))
        model = backtested(db.table("backtest_models"), "logistic_regression")
        tested = db.sql("from predictions where split = 'test'").to_arrow_table()
        checks = audit(data, model, tested, db.table("leaderboard").to_arrow_table()).to_pandas()
    assert list(checks.query("not has_passed").check_name.str[:8]) == ["Gradient"] * 3


@pytest.mark.slow
def test_a_failed_check_fails_the_command(labelled, tmp_path):
    out = copy_of(labelled, tmp_path)
    with duckdb.connect(out / "work/build.duckdb") as db:
        db.execute("update leaderboard set brier = brier + 0.01")
    assert "The audit failed: Brier" in churn("audit", "--out", out, fails=True)


@pytest.mark.slow
def test_the_audit_passes_on_the_demo(demo, tmp_path):
    assert churn("audit", "--out", copy_of(demo, tmp_path)).count("passed") == 16


@pytest.mark.slow
def test_no_labelled_row_is_scored_by_a_model_that_saw_it(tmp_path):
    """Labels are noise here, and forty columns give a fitted model plenty to memorise."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(300, 40)).round(4)).add_prefix("x")
    table["left"] = rng.integers(2, size=300)
    file, out = saved(table, tmp_path / "in.csv"), tmp_path / "out"
    dbt(
        "build", "-s", "+customer_scores", "+contact_list", out=out, transactions=file, label="left"
    )
    scores, listed = working(out, SCORES), working(out, "from contact_list order by contact_rank")
    assert roc_auc_score(scores.is_churned, scores.churn_probability) < 0.6
    assert listed.customer_value.isna().all()
    assert listed.churn_probability.is_monotonic_decreasing


@pytest.mark.slow
def test_xgboost_scores_when_it_clearly_wins_and_dates_split_by_time(tmp_path):
    rng, count = np.random.default_rng(0), 6000
    table = pd.DataFrame(
        {"id": np.arange(count) % 600, "a": rng.normal(size=count), "b": rng.normal(size=count)}
    )
    table["noise"] = rng.normal(size=count)
    table["month"] = pd.date_range("2024-01-01", periods=10, freq="MS").repeat(600)
    table["left"] = rng.random(count) < np.where(table.a * table.b > 0, 0.7, 0.1)

    def run(name, rows):
        file = saved(rows, tmp_path / f"{name}.csv")
        settings = {"transactions": file, "label": "left", "snapshot_date": "month"}
        built_to("customer_scores", out=tmp_path / name, **settings)
        return working(tmp_path / name, "from customer_scores order by as_of, customer_id")

    scores = run("first", table)
    assert set(working(tmp_path / "first", "from scoring_models").model_name) == {"xgboost"}
    last = working(tmp_path / "first", "from snapshots").groupby("split").cutoff_date
    assert (
        last.max()["fit"]
        < last.min()["validation"]
        <= last.max()["validation"]
        < last.min()["test"]
    )
    is_early = table.month < last.min()["test"]
    flipped = run("second", table.assign(left=table.left.where(is_early, ~table.left)))
    assert flipped.churn_probability[is_early].equals(scores.churn_probability[is_early])


@pytest.mark.slow
def test_one_new_subscriber_gets_the_score_that_a_run_would_give(labelled, subscribers, tmp_path):
    out, row = copy_of(labelled, tmp_path), subscribers[0].iloc[[3100]].drop(columns="Churned")
    churn("score", saved(row, tmp_path / "one.csv"), "--out", out)
    expected = risk(labelled).churn_probability["S03100"]
    assert pd.read_csv(out / "subset.csv").churn_probability[0] == pytest.approx(expected, abs=1e-4)
