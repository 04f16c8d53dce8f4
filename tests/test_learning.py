"""The library's models and solver, against independent answers."""

from dataclasses import replace

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from accuracy import judged, replays, settings_in, training_in
from scipy import sparse
from scipy.optimize import LinearConstraint, milp
from scipy.special import logit
from scipy.stats import spearmanr

from churn.modelling import buying, totals
from churn.modelling.allocation import best_choice
from churn.modelling.buy_till_you_die import MbgNbd
from churn.modelling.data import Training, read_features
from churn.modelling.level import forecast
from churn.modelling.reasons import by_topic
from churn.modelling.survival import fit_survival
from churn.modelling.training import refitted
from helpers import AS_OF, one, query, risk, working


@pytest.mark.parametrize("seed", range(8))
def test_the_plan_is_within_half_a_percent_of_the_best_fractional_one(seed):
    rng, count = np.random.default_rng(seed), 1500
    costs = rng.uniform(0.5, 35, 4) * rng.uniform(0.8, 1.2, (count, 4))
    profits = rng.lognormal(4, 1.2, (count, 1)) * rng.uniform(-0.1, 0.6, (count, 4)) - costs
    capacities, budget = rng.integers(30, count // 2, 4), rng.uniform(1000, 15000)
    limits = [
        LinearConstraint(sparse.kron(sparse.eye(count), np.ones(4)), 0, 1),
        LinearConstraint(np.tile(np.eye(4), count), 0, capacities),
        LinearConstraint(costs.ravel(), 0, budget),
    ]
    bound = -milp(-profits.ravel(), constraints=limits, bounds=(0, 1)).fun

    profits, costs = (np.pad(each, ((0, 0), (1, 0))) for each in (profits, costs))
    chosen = np.arange(count), best_choice(profits, costs, capacities, budget)
    assert costs[chosen].sum() <= budget
    assert (np.bincount(chosen[1], minlength=5)[1:] <= capacities).all()
    assert profits[chosen].sum() == pytest.approx(bound, rel=0.005)


def test_mbg_nbd_forecasts_customers_drawn_from_it(shop):
    rng, count, weeks = np.random.default_rng(0), 30_000, 52
    pace, quits = rng.gamma(0.8, 1 / 6, count), rng.beta(1.2, 6, count)
    times = np.cumsum(rng.exponential(size=(count, 150)), axis=1) / pace[:, None]
    times[np.arange(150) >= rng.geometric(quits)[:, None] - 1] = np.inf
    before, later = times <= weeks, ((times > weeks) & (times <= weeks + 26)).sum(axis=1)
    rows = pa.table(
        {
            "purchases_total": 1 + before.sum(axis=1),
            "tenure_days": np.full(count, 7 * weeks),
            "recency_days": 7 * (weeks - np.where(before, times, 0).max(axis=1)),
            "cutoff_index": np.zeros(count),
            "training_weight": np.ones(count),
        }
    )
    with duckdb.connect(shop / "work/build.duckdb", read_only=True) as db:
        model = MbgNbd.fit(Training(rows, [], settings_in(db)))
    assert (model.r, model.alpha) == pytest.approx((0.8, 6), rel=0.15)
    assert model.expected_purchases(rows, 182).sum() == pytest.approx(later.sum(), rel=0.03)
    assert model.silent_for(rows, np.array([182])).mean() == pytest.approx(
        (later == 0).mean(), abs=0.01
    )


@pytest.mark.parametrize("size", [0, 0.5])
def test_a_season_is_forecast_only_where_there_is_one(size):
    rng = np.random.default_rng(1)

    def wave(days):
        return size * np.sin(2 * np.pi * days / 365.25)

    levels = wave(-15 - 30 * np.arange(26)) + rng.normal(0, 0.03, 26)
    daily = rng.poisson(200 * np.exp(wave(-np.arange(800)))).astype(float)
    coming, covariance = forecast(levels, np.full(26, 3000), daily, 6)
    assert coming == pytest.approx(wave(15 + 30 * np.arange(6)), abs=0.08)
    assert 0.01 < np.sqrt(covariance.mean()) < 0.15


def test_a_short_history_leans_on_mbg_nbd_for_the_churn_rate_and_keeps_its_ranking(
    shop, monkeypatch
):
    data = training_in(shop)
    young = data.known_at(int(data.rows["cutoff_index"].to_numpy().max()) - 10)
    today = totals.todays(young)

    def chances(trust):
        monkeypatch.setattr(totals, "TRUST_WHEN_YOUNG", trust)
        return buying.BuyingModel.fit(young).predict(today)

    leaning, alone = chances(totals.TRUST_WHEN_YOUNG), chances(1)
    plain = MbgNbd.fit(young).silent_for(today, np.array([young.settings.window_days])).mean()
    assert abs(alone.mean() - plain) > 0.003
    assert leaning.mean() == pytest.approx(alone.mean() / 4 + 3 * plain / 4, abs=2e-3)
    assert spearmanr(alone, leaning)[0] > 0.9999

    explained = buying.BuyingModel.fit(young).explain(today)
    assert not explained.effects[:, explained.features.index("same_season_purchases")].any()


def test_reasons_come_from_the_model_that_made_the_score(demo):
    with duckdb.connect(demo / "work/build.duckdb", read_only=True) as db:
        model, features = (
            refitted(db.table("scoring_models"))[None].model,
            read_features(db.table("feature_catalog")),
        )
        rows = db.sql(
            "from features join scores using (snapshot_id) where is_active"
        ).to_arrow_table()
    published, explained = rows.to_pandas(), model.explain(rows)
    assert model.predict(rows) == pytest.approx(published.churn_probability.to_numpy(), abs=1e-6)
    # The parts add up to the score, which they could not without the base margin.
    assert spearmanr(explained.effects.sum(axis=1), logit(published.churn_probability))[0] > 0.99
    without_base = model.model_copy(update={"trees": None}).explain(rows)
    assert np.corrcoef(without_base.effects.sum(axis=1), explained.effects.sum(axis=1))[0, 1] > 0.9

    topics = by_topic(explained, features)
    leading = np.array(topics.features)[topics.effects.argmax(axis=1)]
    late = published[published.reasons_raise_risk & (leading == "recency_days")].dropna(
        subset="mean_gap_days"
    )
    late = late.query("recency_days > 1 and purchases_total > 2 and mean_gap_days > 2")
    late = late.query("recency_days > mean_gap_days and last_gap_days <= 3 * mean_gap_days")
    words = [
        f"last bought {r:.0f} days ago; usually buys every {g:.0f} days"
        for r, g in zip(late.recency_days, late.mean_gap_days, strict=True)
    ]
    assert len(words) > 100
    assert list(late.reason_1) == words


def test_the_range_of_churners_holds_what_then_happened(shop, shop_tables):
    orders, active = shop_tables["transactions"], risk(shop).churn_probability.dropna().index
    is_in_window = (orders.ordered_at.dt.normalize() - pd.Timestamp(AS_OF)).dt.days.between(1, 180)
    churners = (~active.isin(orders[is_in_window & (orders.amount > 0)].customer_id)).sum()
    low, high = one(shop, "select churners_low, churners_high from run_summary")
    assert low < churners < high < low + 0.15 * len(active)

    past_days = [judged(*replay[1:]) for replay in replays(training_in(shop))]
    assert len(past_days) == 9
    assert sum(day["rate_in_range"] for day in past_days) >= 7
    assert sum(day["revenue_in_range"] for day in past_days) >= 7
    assert 0.87 < np.mean([day["customers_in_range"] for day in past_days]) < 0.96


def test_last_years_cohort_and_the_coming_months_equal_sums_of_the_orders(shop, shop_tables):
    orders, today = shop_tables["transactions"], pd.Timestamp(AS_OF)

    def cohort(days_back):
        ahead = (orders.ordered_at.dt.normalize() - today).dt.days + days_back
        active = set(orders.customer_id[ahead.between(-179, 0) & (orders.amount > 0)])
        return active, orders[ahead.between(1, 180) & orders.customer_id.isin(active)]

    active, later = cohort(365)
    found = working(shop, "from past_cohorts where cutoff_index = 0 and years_back = 1").iloc[0]
    assert found.churners == len(active - set(later.customer_id[later.amount > 0]))
    assert found.revenue_after == pytest.approx(later.amount.sum())

    run, months = one(shop, "from run_summary"), query(shop, "from revenue_forecast")
    assert run.expected_revenue_window_low < cohort(0)[1].amount.sum()
    assert run.expected_revenue_window_high > cohort(0)[1].amount.sum()
    customers = risk(shop).dropna(subset="churn_probability")
    assert run.expected_revenue_window == pytest.approx(customers.expected_revenue_window.sum())
    assert months.expected_revenue.sum() == pytest.approx(customers.expected_revenue_year.sum())
    assert list(months.days[:3]) == [31, 31, 30]


def test_under_a_window_of_a_year_the_models_own_total_stands(shop):
    data = training_in(shop).known_at(0)
    rows, base = totals.todays(data), MbgNbd.fit(data)

    def settled(window_days):
        settings = data.settings.model_copy(update={"window_days": window_days})
        opinions = totals.Opinions(replace(data, settings=settings), base)
        return np.exp(opinions.settle("purchases", rows, np.full(len(rows), 99.0), 0.1).value)

    assert settled(365) == pytest.approx(99)
    assert settled(180) < 20


@pytest.mark.parametrize(("later_ratio", "is_noticed"), [(1 / 3, True), (3, False)])
def test_a_hazard_ratio_that_flips_fails_the_check_in_every_stratum(shop, later_ratio, is_noticed):
    rng, count, data = np.random.default_rng(0), 6000, training_in(shop)
    exposed, patience = rng.random(count) < 0.5, rng.exponential(300, count)
    early, late = np.where(exposed, 3, 1), np.where(exposed, later_ratio, 1)
    days = np.where(patience < 80 * early, patience / early, 80 + (patience - 80 * early) / late)
    rows = {
        "customer_key": np.arange(count),
        "sessions_90d": exposed * 1.0,
        "recency_days": rng.integers(180, size=count),
        "duration": np.ceil(days.clip(max=600)),
        "has_lapsed": days < 600,
        "is_active": np.ones(count, bool),
        **dict.fromkeys(("observed_days", "training_weight"), np.ones(count)),
        "cutoff_index": np.zeros(count),
        **dict.fromkeys(("campaign_days", "campaign_weights"), pa.nulls(count)),
    }
    features = [feature for feature in data.features if feature.feature == "sessions_90d"]
    (ratio,) = fit_survival(Training(pa.table(rows), features, data.settings))["ratios"][0].as_py()
    assert (ratio["proportionality_p_value"] < 1e-3) == is_noticed


def test_reasons_make_sense_beside_the_customers_own_orders(demo):
    rows = query(
        demo, "from customer_risk join customer_features using (customer_id, purchases_total)"
    )
    said = rows[["reason_1", "reason_2", "reason_3"]].fillna("").agg(" | ".join, axis=1)
    assert not said[rows.tenure_days < 365].str.contains("earlier years").any()
    assert not said[rows.purchases_total == 1].str.contains("first bought|purchases? in").any()
    assert not said[rows.purchases_total < 3].str.contains("usually buys").any()
    assert not said.str.contains("none on record").any()
    not_due = rows.reasons_raise_risk & rows.mean_gap_days.between(rows.recency_days.clip(46), 999)
    assert said[not_due].str.contains("buys only every").any()
    assert not said[not_due].str.contains("usually buys").any()
    often = rows.reasons_raise_risk & rows.reason_2.notna() & (rows.purchases_total > 20)
    assert often.any()
    assert not said[often].str.contains("purchases in all").any()
    listed = query(demo, "from contact_list where not reasons_raise_risk")
    assert len(listed)
    assert listed.reason_1.str.startswith("worth ").all()


def test_risk_rises_with_silence_and_no_rule_repeats_a_condition(demo):
    curve = query(demo, "from partial_dependence where feature = 'recency_days' order by value")
    assert curve.churn_probability.iloc[-1] > 2 * curve.churn_probability.iloc[0]
    for rule in query(demo, "from tree_rules").rule:
        limits = [part.rpartition(" ")[0] for part in rule.split("; ") if part[-1].isdigit()]
        assert len(limits) == len(set(limits)), rule
