"""`churn compare`."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from churn.modelling.comparison import differences, paired, verdict_of
from helpers import churn, compared, contents, copy_of, edit, one, saved


def forecasts(seed, *doubts, cutoffs=3):
    """Two sides' views of the same 1,500 customers, who do the same at every cutoff."""
    rng = np.random.default_rng(seed)
    truth = rng.normal(size=1500)
    known = {"customer_id": range(1500), "is_churned": rng.logistic(size=1500) < truth}
    known |= {"revenue": 1.0, "expected_revenue": 1.1}
    views = [1 / (1 + np.exp(-truth + doubt * rng.normal(size=1500))) for doubt in doubts]
    return paired(
        *(
            [
                pd.DataFrame({**known, "cutoff": at, "cutoff_date": at, "probability": view})
                for at in range(cutoffs)
            ]
            for view in views
        )
    )


def test_the_measures_equal_scikit_learns_and_a_recurring_customer_counts_once():
    pairs = forecasts(0, 1, 0.3)
    auc, brier, _, revenue = differences(pairs, 0)
    assert auc.edited == pytest.approx(roc_auc_score(pairs.is_churned, pairs.probability_edited))
    assert brier.published == pytest.approx(
        ((pairs.probability_published - pairs.is_churned) ** 2).mean()
    )
    assert revenue.edited == pytest.approx(0.1)
    once = differences(forecasts(0, 1, 0.3, cutoffs=1), 0)[0]
    assert (auc.low, auc.high) == pytest.approx((once.low, once.high))


def test_a_clear_gain_or_loss_is_called_and_equals_seldom_are():
    assert verdict_of(differences(forecasts(1, 1, 0.3), 0)) == "better"
    assert verdict_of(differences(forecasts(1, 0.3, 1), 0)) == "worse"
    verdicts = [verdict_of(differences(forecasts(n, 0.5, 0.5, cutoffs=1), n)) for n in range(40)]
    assert verdicts.count("better") <= 2


def test_a_budget_gives_the_two_plans_and_changes_nothing(shop, tmp_path):
    out = copy_of(shop, tmp_path)
    before, run = contents(out), one(out, "from run_summary")
    found = compared("--out", out, "--set", "budget=20")
    assert contents(out) == before
    assert found["verdict"] == "unclear"
    assert {each["difference"] for each in found["differences"]} == {0}
    assert found["plans"]["published"]["expected_profit"] == pytest.approx(run.expected_profit)
    assert found["plans"]["edited"]["contact_cost"] <= 20 < run.contact_cost
    assert not found["tier_moves"]
    assert found["action_moves"]


@pytest.mark.slow
def test_after_a_campaign_and_a_scoring_another_window_is_shown_and_not_judged(scored, tmp_path):
    said = churn("compare", "--out", copy_of(scored, tmp_path), "--set", "window_days=90")
    assert "training run, of 2025-06-30" in said
    assert "window_days: 180 becomes 90" in said
    assert "accuracy is not compared" in said


@pytest.mark.slow
def test_leaving_out_a_labelled_tables_true_cause_is_worse(labelled, tmp_path):
    out = copy_of(labelled, tmp_path)
    assert compared("--out", out, "--set", "excluded_features=attr_contract")["verdict"] == "worse"


@pytest.mark.slow
def test_changed_data_is_not_blamed_on_the_edit_and_forgetting_leaves_no_baseline(
    shop, shop_tables, tmp_path
):
    out, orders = copy_of(shop, tmp_path), shop_tables["transactions"]
    shorter = saved(orders.query("ordered_at > '2024-01-01'"), tmp_path / "shorter.parquet")
    edit(out / "settings.yml", str(shop.parent / "transactions.parquet"), str(shorter))
    found = compared("--out", out)
    assert (found["verdict"], found["differences"]) == ("unclear", [])
    assert "The data up to that day has changed" in found["reason"]
    churn("forget", orders.customer_id[0], "--out", out)
    assert "no longer has" in churn("compare", "--out", out, fails=True)
