"""Shops that break churn libraries. Each gets sensible probabilities or a message."""

import numpy as np
import pandas as pd
import pytest

from helpers import built_to, churn, one, query, saved, simulated, working

pytestmark = pytest.mark.slow
START = pd.Timestamp("2023-01-01")


def log(customers, days):
    return pd.DataFrame(
        {"customer_id": customers, "ordered_at": START + pd.to_timedelta(days, "D")}
    )


@pytest.fixture
def run(tmp_path):
    def its_output(orders, *options, fails=False):
        return churn(
            "run",
            saved(orders, tmp_path / "orders.parquet"),
            "--out",
            tmp_path / "out",
            *options,
            fails=fails,
        )

    return its_output


@pytest.fixture
def scored(run, tmp_path):
    def active_customers(orders, *, is_whole_job=False, **settings):
        out = tmp_path / "out"
        if is_whole_job:
            run(orders)
        else:
            file = saved(orders, tmp_path / "orders.parquet")
            built_to("customer_risk_plan", how="build", out=out, transactions=file, **settings)
        active = working(out, "from customer_risk_plan where risk_tier != 'Churned'")
        assert active.churn_probability.between(0, 1).all()
        assert active.reason_1.notna().mean() > 0.9
        silent = (active.as_of - active.last_purchase_date).dt.days
        return active.assign(silent=silent).set_index("customer_id")

    return active_customers


@pytest.fixture(scope="module")
def orders():
    return simulated()["transactions"]


def test_four_in_five_buy_once_and_are_not_called_safe(scored):
    rng = np.random.default_rng(0)
    first = rng.integers(0, 730, 4000)
    who, days = np.repeat(np.arange(800), 20), rng.exponential(45, (800, 20)).cumsum(axis=1)
    days = (first[:800, None] + days).astype(int).ravel()
    active = scored(log(np.r_[np.arange(4000), who[days < 730]], np.r_[first, days[days < 730]]))
    assert active.query("purchases_total == 1 and silent > 120").churn_probability.min() > 0.8
    assert active.query("purchases_total > 5 and silent < 30").churn_probability.mean() < 0.2


def test_everyone_buys_daily_until_they_leave(scored):
    stays = np.random.default_rng(0).integers(50, 1500, 200).clip(max=730)
    active = scored(
        log(np.repeat(np.arange(200), stays), np.concatenate([*map(np.arange, stays)])),
        is_whole_job=True,
    )
    assert active.query("silent == 0").churn_probability.max() < 0.1
    assert active.query("silent > 30").churn_probability.min() > 0.8


def test_everyone_buys_only_in_december_and_is_told_to_use_a_longer_window(scored, tmp_path):
    rng = np.random.default_rng(0)
    who, year = np.nonzero(rng.random((1500, 4)) < 0.7)
    active = scored(log(who, 365 * year + rng.integers(335, 364, len(who))), is_whole_job=True)
    assert active.churn_probability.min() > 0.9
    assert one(tmp_path / "out", "select suggested_window_days from run_summary")[0] >= 365
    assert "too short to mean churn" in (tmp_path / "out/report.html").read_text(encoding="utf-8")


def test_nobody_lapses(run):
    who, week = np.nonzero(np.ones((100, 100)))
    assert "Nobody churns" in run(log(who, 7 * week + who % 7), fails=True)


def test_everybody_lapses(run):
    assert "too few repeat purchases" in run(
        log(np.arange(2000), np.arange(2000) % 730), fails=True
    )


def test_200_days_of_history_give_scores_and_say_what_was_skipped(scored, orders, tmp_path):
    active = scored(orders[orders.ordered_at >= "2025-06-14"], is_whole_job=True)
    assert 0.05 < active.churn_probability.mean() < 0.45
    assert query(tmp_path / "out", "from leaderboard").skipped_reason.notna().all()


def test_one_year_of_only_customers_and_dates_gives_scores_without_money(scored):
    orders = simulated(season=0)["transactions"]  # a first year cannot show a season
    active = scored(
        orders.query("ordered_at >= '2025-01-01' and amount > 0")[["customer_id", "ordered_at"]]
    )
    assert 0.1 < active.churn_probability.mean() < 0.35
    assert active.revenue_at_risk.isna().all()


def test_fifty_customers(scored):
    assert (
        0.05
        < scored(simulated(50)["transactions"], is_whole_job=True).churn_probability.mean()
        < 0.5
    )


def test_a_million_rows_of_one_customer_free_orders_refunds_and_a_constant_column(scored, orders):
    giant = log("giant", np.arange(1_000_000) % 1094 + 1).assign(amount=3.0)
    odd = log(["free", "refunded", "net negative", "net negative"], [1090] * 4).assign(
        amount=[0, -5, 5, -90]
    )
    active = scored(pd.concat([orders, giant, odd]).assign(channel="web"))
    assert active.churn_probability["giant"] < 0.02
    assert 0.1 < active.churn_probability.mean() < 0.3
    assert not {"free", "refunded"} & set(active.index)
    assert (active.expected_revenue_year >= 0).all()


def test_a_missing_month_is_not_learned_as_churn(scored, orders, tmp_path):
    whole = scored(orders, window_days=60).churn_probability.mean()
    holed = scored(orders[~orders.ordered_at.between("2025-09-01", "2025-09-30")], window_days=60)
    assert holed.churn_probability.mean() == pytest.approx(whole, abs=0.03)
    assert len(working(tmp_path / "out", "from missing_days")) == 1
