"""What a plain `dbt build` publishes, against what the simulator planted and other libraries."""

import json

import numpy as np
import pytest
from lifelines import KaplanMeierFitter
from sklearn import metrics

from churn.settings import Settings
from helpers import ROOT, copy_of, dbt, one, query, risk, working


def test_about_one_active_customer_in_five_churns(demo):
    rate = one(demo, "select actual_churn_rate from leaderboard where is_scoring_model")[0]
    assert 0.15 < rate < 0.25


def test_the_scoring_model_ranks_better_than_purchase_days_alone(demo):
    auc = query(demo, "from leaderboard").set_index("model_name").roc_auc
    assert auc["hazard_xgboost"] > max(0.8, auc["mbg_nbd"] + 0.03, auc["recency"] + 0.08)


def test_the_logistic_scores_have_the_level_of_the_published_ones(demo):
    theirs = one(demo, "select sum(churn_probability) from logistic_scores")[0]
    assert theirs == pytest.approx(risk(demo).churn_probability.sum(), rel=0.02)


def test_the_cox_model_finds_the_planted_effects_and_not_the_noise(demo):
    ratios = query(demo, "from hazard_ratios where level is null").set_index("feature")
    assert (ratios.ratio_low[["support_contacts_365d", "discount_share"]] > 1).all()
    assert ratios.ratio_high["email_open_rate_180d"] < 1
    assert ratios.ratio_low["attr_lucky_number"] < 1 < ratios.ratio_high["attr_lucky_number"]
    assert one(demo, "select cox_concordance from run_summary")[0] > 0.62


def test_the_classifiers_find_the_planted_effects_and_not_the_noise(demo):
    importance = query(demo, "from feature_importance").set_index("feature").brier_increase
    assert importance["email_open_rate_180d"] > 10 * abs(importance["attr_lucky_number"])
    odds = query(demo, "from logistic_coefficients where kind = 'number'").set_index("feature")
    assert (
        odds.odds_ratio[["support_contacts_365d", "discount_share", "refunded_share"]] > 1
    ).all()
    sizes = np.log(odds.odds_ratio).abs()
    assert sizes["attr_lucky_number"] < sizes["email_open_rate_180d"] / 3
    assert one(demo, "select odds_ratio from logistic_coefficients where level = 'gold'")[0] < 1


def test_every_models_metrics_equal_scikit_learns(demo):
    board = query(demo, "from leaderboard").set_index("model_name")
    tested = working(demo, "from predictions where is_active").groupby("model_name")
    assert len(board) == tested.ngroups == 7
    for name, rows in tested:
        truth, chance, flagged = rows.is_churned, rows.probability, rows.probability >= 0.5
        expected = {
            "roc_auc": metrics.roc_auc_score(truth, chance),
            "pr_auc": metrics.average_precision_score(truth, chance),
            "brier": metrics.brier_score_loss(truth, chance),
            "log_loss": metrics.log_loss(truth, chance),
            "accuracy": metrics.accuracy_score(truth, flagged),
            "recall": metrics.recall_score(truth, flagged),
            "f1": metrics.f1_score(truth, flagged),
        }
        assert board.loc[name, list(expected)].to_dict() == pytest.approx(expected, abs=1e-9)


def test_the_auc_interval_agrees_with_a_bootstrap(demo):
    rows = working(
        demo, "from predictions where model_name = 'hazard_xgboost' order by snapshot_id"
    )
    samples = (rows.sample(frac=1, replace=True, random_state=seed) for seed in range(150))
    spread = np.std([metrics.roc_auc_score(s.is_churned, s.probability) for s in samples])
    low, high = one(
        demo, "select roc_auc_low, roc_auc_high from leaderboard where is_scoring_model"
    )
    assert high - low == pytest.approx(2 * 1.96 * spread, rel=0.15)


def test_survival_curves_equal_lifelines(demo):
    high = working(
        demo,
        "from training_set join backtest_scores using (snapshot_id) where churn_probability >= 0.7",
    )
    curve = query(demo, "from survival_curves where risk_tier = 'High'")
    theirs = KaplanMeierFitter().fit(high.duration, high.has_lapsed).predict(curve.duration)
    assert curve.survival.to_numpy() == pytest.approx(theirs.to_numpy(), abs=1e-9)


def test_tiers_follow_the_seed_and_the_lapsed_have_no_probability(demo):
    customers = risk(demo)
    chance = customers.churn_probability
    bounds = [chance >= 0.7, chance >= 0.4, chance >= 0.2, chance >= 0]
    expected = np.select(bounds, ["High", "Medium", "Low", "Minimal"], "Churned")
    assert (customers.risk_tier == expected).all()
    is_lapsed = (customers.as_of - customers.last_purchase_date).dt.days >= 180
    assert (is_lapsed == chance.isna()).all()
    assert (is_lapsed == customers.return_probability.notna()).all()
    summary = query(demo, "from risk_tier_summary").set_index("risk_tier").customers
    assert summary.to_dict() == customers.risk_tier.value_counts().to_dict()


def test_purchase_chances_agree_with_each_other_and_with_the_churn_probability(demo):
    chances = query(demo, "from purchase_chances").pivot(
        index="customer_id", columns="within_days", values="purchase_probability"
    )
    active = risk(demo).loc[chances.index]
    assert list(chances.columns) == [30, 60, 90, 180]
    assert (np.diff(chances, axis=1) >= 0).all()
    assert (1 - chances[180]).to_numpy() == pytest.approx(active.churn_probability.to_numpy())
    assert (active.expected_purchases_window >= chances[180] - 1e-6).all()
    assert (active.expected_revenue_year >= active.expected_revenue_window).all()
    is_soon = (active.likely_next_order_date - active.as_of).dt.days <= 60
    assert (is_soon == (chances[60] >= 0.5)).all()


def test_each_customer_gets_the_action_that_earns_most_with_incentives_paid_to_all_buyers(demo):
    listed, active = query(demo, "from contact_list"), risk(demo).dropna(subset="churn_probability")
    order = active.expected_revenue_window / active.expected_purchases_window
    chance, stake = active.churn_probability, 0.3 * active.revenue_at_risk
    options = [
        0 * stake,
        0.05 * stake - 0.25 * order.median(),
        0.03 * stake - 0.001 * order.median() - 0.1 * order * (1 - 0.97 * chance),
        0.005 * stake - 0.001 * order.median(),
    ]
    best = np.where(active.do_not_contact, 0, np.max(options, axis=0))
    assert active.expected_profit.fillna(0).to_numpy() == pytest.approx(best, abs=1e-6)
    assert listed.expected_profit.is_monotonic_decreasing
    opted_out = risk(demo).query("do_not_contact").index
    assert len(opted_out) > 100
    assert not listed.customer_id.isin(opted_out).any()


def test_every_published_column_has_its_description(demo):
    bare = query(
        demo,
        "select table_name, column_name from duckdb_columns() "
        "where comment is null and not internal and column_name not like 'attr_%'",
    )
    assert bare.empty, bare


def test_every_column_of_every_model_is_described(demo):
    nodes = json.loads(demo.with_suffix(".target").joinpath("manifest.json").read_text())["nodes"]
    columns = working(demo, "from information_schema.columns where table_schema = 'main'")
    settings = set(Settings.model_fields)
    passing_on = (
        "features",
        "training_set",
        "customer_features",
        "customer_risk_plan",
        "landing",
        "comparisons",
        "randomised_members",
    )
    for model, its in columns.query("table_name not in @passing_on").groupby("table_name"):
        node = nodes.get(f"model.churn.{model}") or nodes[f"seed.churn.{model}"]
        described = {name for name, column in node["columns"].items() if column["description"]}
        named = {name for name in its.column_name if not name.startswith(("attr_", "latest_"))}
        assert named - (settings - described if model == "settings" else set()) == described
        assert node["description"]
    assert set(passing_on) <= set(columns.table_name)


def test_the_sql_models_pass_their_hand_worked_unit_tests(demo, tmp_path):
    said = dbt("test", "-s", "test_type:unit", "--no-fail-fast", out=copy_of(demo, tmp_path))
    written = sum(
        path.read_text().count("  - name:") for path in ROOT.glob("dbt_project/**/_unit_tests.yml")
    )
    assert f" {written} unit tests in " in said


def test_the_queries_in_the_docs_run(demo):
    blocks = (ROOT / "docs/queries.md").read_text().split("```sql\n")[1:]
    assert len(blocks) >= 5
    for block in blocks:
        assert len(query(demo, block.split("```")[0])), block


def test_publishing_the_features_builds_no_hash_table_of_joined_rows(demo):
    """Such a plan runs out of memory at ten million customers."""
    plan = working(demo, "explain (format json) from customer_features").explain_value[0]
    assert '"LEFT"' in plan
    assert '"RIGHT"' not in plan
