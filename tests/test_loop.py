"""Years of scoring, campaigning and retraining, with a known effect of each contact."""

import numpy as np
import pandas as pd
import pytest

from churn.archive import campaigns
from churn.archive.store import Store
from churn.warehouse.on_duckdb import DuckDB
from helpers import (
    AS_OF,
    built_to,
    churn,
    copy_of,
    files_of,
    one,
    query,
    saved,
    simulated,
    working,
)

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("loop")]
WINDOW = 90
SAVE_RATES = {"Call": 0.5, "Postcard": 0.0}


def purchases(customers, seed, **kind):
    orders = simulated(customers, seed, **kind)["transactions"].query("amount > 0")
    return orders[["customer_id", "ordered_at", "amount"]]


def after_contact(orders, members, rng):
    """Each contacted customer who would have churned buys after all, at the action's rate."""
    start, members = pd.Timestamp(members.started_on.iloc[0]), members.sort_values("customer_id")
    stay = orders[(orders.ordered_at - start).dt.days.between(1, WINDOW)].customer_id
    leaving = members[~members.is_control & ~members.customer_id.isin(stay)]
    kept = leaving[rng.random(len(leaving)) < leaving.action.map(SAVE_RATES)]
    if kept.empty:
        return orders
    days = start + pd.to_timedelta(rng.integers(1, WINDOW + 1, len(kept)), "D")
    return pd.concat(
        [
            orders,
            pd.DataFrame(
                {"customer_id": kept.customer_id.array, "ordered_at": days, "amount": 50.0}
            ),
        ]
    )


def test_two_years_of_quarterly_campaigns(tmp_path):
    project, rng = tmp_path / "project", np.random.default_rng(0)
    churn("init", project)
    (project / "seeds/interventions.csv").write_text(
        "action,cost,save_rate,capacity\nCall,12,30%,\nPostcard,1,20%,\n"
    )
    out, orders = project / "warehouse", purchases(7000, 2, days=1400)
    days = pd.date_range(end="2025-10-01", periods=9, freq=f"{WINDOW}D")
    for quarter, day in enumerate(days):
        export = saved(orders[orders.ordered_at <= day], tmp_path / "orders.parquet")
        churn("score" if quarter % 4 else "run", export, f"--set=window_days={WINDOW}", cwd=project)
        health = one(out, "from model_health")
        assert health.verdict == "fine", (day, health.reason)
        if day < days[-1]:
            churn("campaign", "--holdout", "0.3", cwd=project)
            members = pd.read_parquet(out / f"history/campaigns/{day.date()}.parquet")
            orders = after_contact(orders, members, rng)

    rates = query(out, "from save_rates").set_index("action")
    assert rates.is_measured.all()
    assert rates.save_rate["Call"] == pytest.approx(0.5, abs=0.05)
    assert rates.save_rate["Postcard"] < 0.01
    assert set(query(out, "from contact_list").recommended_action) == {"Call"}
    postcards = query(out, "from campaign_results where action = 'Postcard'")
    assert (postcards.verdict == "no effect shown").mean() >= 0.75

    # Retrained on two years in which contacts hid much of the churn, it still expects it.
    active = query(out, "from customer_risk where churn_probability is not null")
    stayed = orders[(orders.ordered_at - days[-1]).dt.days.between(1, WINDOW)].customer_id
    left_alone = 1 - active.customer_id.isin(stayed).mean()
    assert active.churn_probability.mean() == pytest.approx(left_alone, abs=0.04)


def test_a_shift_in_behaviour_turns_the_health_to_retrain(shop, shop_tables, tmp_path):
    orders, out = shop_tables["transactions"], copy_of(shop, tmp_path)
    is_lost = (orders.ordered_at > AS_OF) & (orders.customer_id.str[-1] < "6")
    files = files_of(shop_tables | {"transactions": orders[~is_lost]}, tmp_path)
    churn("score", *files, "--as-of", "2025-08-05", "--out", out)
    said = churn("health", "--out", out, fails=True)
    assert f"retrain: Of the customers scored on {AS_OF}" in said


def test_the_interval_covers_the_planted_save_rate_19_times_in_20(tmp_path):
    out, start, everything = tmp_path / "out", pd.Timestamp("2025-06-30"), []
    store = Store(out / "history")
    for seed in range(200):
        orders = purchases(600, seed, days=400)
        orders["customer_id"] += f"-{seed}"
        active = orders[(start - orders.ordered_at).dt.days.between(0, WINDOW - 1)]
        drawn = active[["customer_id"]].drop_duplicates().sort_values("customer_id")
        drawn = drawn.assign(
            campaign=str(seed),
            started_on=start.date(),
            ends_on=(start + pd.Timedelta(days=WINDOW)).date(),
            action="Call",
            is_control=np.random.default_rng([seed, 1]).random(len(drawn)) < 0.3,
            churn_probability=0.3,
            customer_value=100.0,
            cost=1.0,
        )
        with DuckDB.connected() as db:
            rows = f"select {', '.join(campaigns.MEMBERS)} from {db.name('drawn', drawn)}"
            store.keep(db, "campaigns", seed, rows)
        members = pd.read_parquet(store.path("campaigns", seed))
        everything.append(after_contact(orders, members, np.random.default_rng(seed)))
    file = saved(pd.concat(everything), tmp_path / "orders.parquet")
    built_to("campaign_results", out=out, transactions=file, window_days=WINDOW)
    results = working(out, "from campaign_results")
    assert len(results) == 200
    assert 0.91 <= ((results.save_rate_low <= 0.5) & (results.save_rate_high >= 0.5)).mean() <= 0.99
