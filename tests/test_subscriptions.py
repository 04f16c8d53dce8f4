"""Tables of subscriptions, and order logs that are really billing."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from churn.ingest.inputs import land
from churn.settings import project_vars, shipped_project, validated
from churn.simulator import SubscriptionBusiness
from churn.warehouse.on_duckdb import DuckDB
from helpers import (
    AS_OF,
    built_to,
    check,
    churn,
    copy_of,
    one,
    query,
    refusal,
    risk,
    saved,
    scores_from,
    working,
)

pytestmark = pytest.mark.xdist_group("subscriptions")
TODAY = pd.Timestamp(AS_OF)
# ann upgrades; bob pauses, and returns; cy changes plan over a short gap, then pays less;
# di has given notice; ed has two at once; flo is in a trial.
BY_HAND = """customer_id,started_at,ended_at,cancelled_at,trial_end,plan,interval,price
ann,2024-01-10,2024-03-10,,,Starter,month,20
ann,2024-03-10,,,,Team,year,600
bob,2024-01-31,2024-02-29,,,Starter,month,20
bob,2024-05-31,,,,Starter,month,20
cy,2024-02-01,2024-03-28,,,Team,month,50
cy,2024-04-03,,,,Starter,month,20
di,2024-02-15,2025-07-15,2025-06-20,,Starter,month,20
ed,2024-01-01,,,,Starter,month,20
ed,2024-02-01,2024-04-01,,,Team,month,50
flo,2025-06-25,,,2025-07-09,Team,month,50
"""


@pytest.fixture(scope="module")
def tables():
    made = SubscriptionBusiness(4000, seed=5).play()
    return {role: table.to_pandas(date_as_object=False) for role, table in made.items()}


@pytest.fixture(scope="module")
def business(tables, tmp_path_factory):
    folder = tmp_path_factory.mktemp("business")
    files = {role: saved(table, folder / f"{role}.csv") for role, table in tables.items()}
    options = ["--events", files["events"], "--out", folder / "out"]
    churn("run", files["transactions"], *options, "--as-of", AS_OF)
    return folder / "out"


@pytest.fixture(scope="module")
def by_hand(tmp_path_factory):
    folder = tmp_path_factory.mktemp("by_hand")
    (folder / "given.csv").write_text(BY_HAND)
    wanted = ("mrr_movements", "subscriber_values", "subscriber_labels")
    built_to(*wanted, out=folder / "out", as_of=AS_OF, transactions=folder / "given.csv")
    return folder / "out"


def leavers(rows, ids):
    ends = rows[(rows.ended_at - TODAY).dt.days.between(1, 180)]
    starts = set(zip(rows.customer_id, rows.started_at, strict=True))
    return ids.isin(
        [c for c, day in ends[["customer_id", "ended_at"]].to_numpy() if (c, day) not in starts]
    )


def test_mrr_movements_equal_a_case_worked_by_hand(by_hand):
    months = working(by_hand, "from mrr_movements order by month").set_index("month")
    assert months.iloc[:5, :7].to_numpy().tolist() == [
        [0, 60, 0, 0, 0, 0, 60],
        [60, 70, 50, 0, -20, 0, 160],
        [160, 0, 30, 0, 0, 0, 190],
        [190, 0, 0, -80, 0, 0, 110],
        [110, 0, 0, 0, 0, 20, 130],
    ]
    # In February 2024 ann, cy, di and ed paid 20, 50, 20 and 70. A year on it is 50, 20, 20 and 20.
    year_on = months.loc["2025-02-01"]
    assert year_on.net_revenue_retention == pytest.approx(110 / 160)
    assert year_on.gross_revenue_retention == pytest.approx(80 / 160)


def test_renewals_trials_notices_and_churn_equal_those_worked_by_hand(by_hand):
    today = working(
        by_hand, "from snapshots join subscriber_values using (snapshot_id) where is_current"
    )
    today = today.set_index("customer_id").sort_index()
    assert list(today.mrr) == [50, 20, 20, 20, 20, 0]
    assert list(today.days_to_renewal) == [253, 31, 3, 15, 1, 9]
    assert list(today.index[~today.is_active]) == ["di"]
    labels = (
        "from snapshots join subscriber_labels using (snapshot_id) where is_active and is_churned"
    )
    (churned,) = working(by_hand, labels).itertuples()
    assert (churned.customer_id, str(churned.cutoff_date.date())) == ("bob", "2024-02-06")
    assert churned.days_to_event == 23


def test_it_ranks_and_counts_those_who_then_left(business, tables):
    active = risk(business).dropna(subset="churn_probability")
    left = leavers(tables["transactions"], active.index)
    assert roc_auc_score(left, active.churn_probability) > 0.74
    assert active.churn_probability.mean() == pytest.approx(left.mean(), abs=0.02)
    assert active.mrr_at_risk.sum() == pytest.approx(active.mrr[left].sum(), rel=0.2)


def test_a_yearly_contract_is_at_risk_only_when_it_renews(business):
    active = risk(business).dropna(subset="churn_probability")
    wait = (active.next_renewal_date - TODAY).dt.days
    assert active.churn_probability[wait > 185].mean() < 0.01
    assert active.churn_probability[wait.between(35, 170)].mean() > 0.08


def test_those_who_have_only_just_left_have_not_yet_churned(business, tables):
    rows, scored = tables["transactions"].query("started_at <= @TODAY"), risk(business)
    away = (
        TODAY - rows.ended_at.fillna(pd.Timestamp("2030-01-01")).groupby(rows.customer_id).max()
    ).dt.days
    assert set(scored.index[scored.risk_tier == "Grace"]) == set(away.index[away.between(0, 13)])
    assert query(business, "from customer_stories").purchase_days_ago.notna().all()


def test_the_movements_add_up_to_todays_mrr(business):
    months = query(business, "from mrr_movements order by month")
    assert np.allclose(months.iloc[:, 1:7].sum(axis=1), months.closing_mrr)
    assert np.allclose(months.opening_mrr[1:], months.closing_mrr[:-1])
    assert months.closing_mrr.iloc[-1] == pytest.approx(risk(business).mrr.sum())
    assert "subscribers will leave in the next 180 days" in (business / "report.html").read_text()


def test_rows_and_ends_after_the_as_of_change_no_score(business, tables, tmp_path):
    rows, events = tables["transactions"], tables["events"]
    rows = rows[rows.started_at <= TODAY].assign(
        ended_at=lambda r: r.ended_at.where(r.ended_at <= TODAY)
    )
    scores = scores_from(
        tmp_path,
        transactions=saved(rows, tmp_path / "rows.parquet"),
        events=saved(events[events.occurred_at <= TODAY], tmp_path / "events.parquet"),
    )
    assert np.allclose(scores, risk(business).churn_probability, equal_nan=True)


@pytest.mark.slow
def test_a_campaign_and_the_track_record_go_by_who_left(business, tables, tmp_path):
    out = copy_of(business, tmp_path)
    churn("campaign", "summer", "--out", out)
    later = business.parent / "transactions.csv", "--events", business.parent / "events.csv"
    churn("score", *later, "--set", "grace_days=1", "--out", out)
    members = pd.read_parquet(out / "history/campaigns/summer.parquet").query("action == 'Email'")
    contacted = pd.Index(members.customer_id[~members.is_control])
    result = one(out, "from campaign_results where action = 'Email'")
    assert result.contacted_retention == pytest.approx(
        1 - leavers(tables["transactions"], contacted).mean()
    )
    reading = one(out, "from track_record where risk_tier is null and within_days = 30")
    assert reading.actual_rate == pytest.approx(reading.predicted_rate, abs=0.015)


def test_overwritten_seats_reach_no_past_cutoff(tables, tmp_path):
    rows = tables["transactions"]
    days = (rows.ended_at.fillna(pd.Timestamp("2025-12-31")) - rows.started_at).dt.days
    months = days.groupby(rows.customer_id).transform("sum") // 90
    file = saved(rows.assign(seats=rows.seats + months), tmp_path / "rows.csv")
    built_to("dated_terms", out=tmp_path / "out", transactions=file)
    verdicts = working(tmp_path / "out", "from dated_terms").iloc[0]
    assert (verdicts.is_plan_dated, verdicts.is_mrr_dated, verdicts.is_seats_dated) == (
        True,
        False,
        False,
    )


def test_rows_of_periods_with_their_last_days_are_read_as_unbroken(tmp_path):
    periods = [
        (f"c{number}", start, start + pd.offsets.MonthEnd(), "Pro" if number % 2 else "Basic", 10)
        for number in range(600)
        for start in pd.date_range(f"2024-{number % 12 + 1}-01", AS_OF, freq="MS")[
            : 30 if number % 2 else 3
        ]
    ]
    rows = pd.DataFrame(
        periods, columns=["customer", "period_start", "period_end", "plan", "price"]
    )
    file = saved(rows, tmp_path / "rows.csv")
    built_to("snapshots", out=tmp_path / "out", transactions=file, as_of="2025-05-31")
    today = working(tmp_path / "out", "from snapshots where is_current")
    assert today.is_active.sum() == 300


def test_a_change_of_price_is_of_all_that_started_whenever_each_part_ends(tmp_path):
    (file := tmp_path / "given.csv").write_text(
        "customer_id,started_at,ended_at,plan,interval,price\n"
        + "".join(
            f"{who},2024-01-01,2024-06-01,Basic,month,50\n{who},2024-06-01,{end},Pro,month,80\n"
            f"{who},2024-06-01,,Addon,month,10\n"
            for who, end in (("stays", ""), ("cuts", "2024-12-01"))
        )
        + "new,2025-06-30,,Basic,month,50\n"
    )
    built_to("subscription_terms", out=tmp_path / "out", transactions=file, as_of=AS_OF)
    terms = working(tmp_path / "out", "from subscription_terms where month(started_on) = 6")
    assert list(terms.price_change.dropna()) == pytest.approx([0.8] * 4)


def landed(file, columns):
    with DuckDB.connected() as db:
        db.execute("create schema landed")
        land(db, validated(project_vars(shipped_project()), {"transactions": str(file)}))
        return db.relation(f"select {columns} from landed.transactions order by all").fetchall()


@pytest.mark.parametrize(
    ("header", "cell", "months"),
    [
        *(("interval", "12 mo", 12), ("interval", "three months", 3), ("interval", "2 yr", 24)),
        *(("interval", "half year", 6), ("interval", "Every 6 months", 6)),
        *(("plan", "Daily Digest", None), ("plan", "Pro (2 month free)", None)),
        *(("plan", "Gold semi-annual", 6), ("plan", "Team 3 months", 3)),
    ],
)
def test_an_interval_is_read_as_written(file, header, cell, months):
    given = file(f"customer,start,end,{header}\na,2024-01-01,,{cell}")
    assert landed(given, "interval_months") == [(months,)]


def test_a_monthly_payer_who_has_stayed_a_year_is_not_taken_for_a_yearly_one(file):
    rows = "".join(f"c{n},2024-01-01,2025-{n:02}-01,30\n" for n in range(1, 13))
    given = file("customer_id,started_at,paid_through,price\n" + rows)
    assert landed(given, "distinct amount") == [(30,)]


def test_a_failed_payment_a_pause_and_a_planned_change_end_nothing_early(file):
    given = file(
        "customer,start,end,plan,price,status\na,2024-01-01,,x,9,payment_failed\n"
        "b,2024-02-01,,x,9,paused\nc,2024-02-01,,x,-9,active\nd,2024-03-01,,x,9,failed\n"
    )
    assert landed(given, "customer_id, paused_on is not null") == [("a", False), ("b", True)]


def test_a_later_export_replaces_a_subscription_whose_plan_has_changed(file, tmp_path):
    for name, plan in (("1.csv", "Basic"), ("2.csv", "Pro")):
        file(f"subscription_id,customer,start,end,plan\ns1,a,2024-01-01,,{plan}", name)
    assert landed(tmp_path, "product_id") == [("Pro",)]


def test_an_extra_payment_a_skipped_one_or_an_own_price_changes_no_interval(file):
    regular = [
        f"{kind}{n},{day},{amount}"
        for n in range(40)
        for kind, amount, days in (
            ("m", 20, ("2024-01-05", "2024-02-05")),
            ("y", 200, ("2023-01-05", "2024-01-05")),
        )
        for day in days
    ]
    odd = ["extra,2024-01-01,200", "extra,2024-02-10,5", "own,2023-01-01,55", "own,2024-01-01,55"]
    odd += [f"skips,2023-{month:02}-01,20" for month in (1, 2, 5)]
    given = file("\n".join(["customer_id,order_date,amount", *regular, *odd]))
    rows = landed(given, "customer_id, order_date::varchar, ends_on::varchar, interval_months")
    assert ("extra", "2024-01-01", "2024-12-31", 12) in rows
    assert ("skips", "2023-05-01", "2023-06-05", 1) in rows
    assert ("own", "2023-01-01", "2023-02-05", 1) in rows  # as for one who did not pay again


EXPORTS = {
    "Stripe": (
        "id,Customer ID,Plan,Quantity,Interval,Amount,Status,Start Date (UTC),"
        "Current Period End (UTC)",
        "s1,a,p,2,year,120.00,active,2024-01-05 10:00,2026-01-05 10:00",
        "s2,b,p,1,month,10.00,canceled,2024-02-01 10:00,2024-05-01 10:00",
        "s3,c,p,1,month,10.00,incomplete_expired,2024-02-01 10:00,2024-03-01 10:00",
    ),
    "Stripe API": (
        "id,customer,status,start_date,canceled_at,ended_at,cancel_at_period_end,current_period_end,"
        "plan.id,plan.amount,plan.interval,plan.interval_count,quantity,currency",
        "s1,a,active,1704448800,,,false,1767607200,p,12000,year,1,2,usd",
        "s2,b,canceled,1706781600,1714557600,1714557600,false,1714557600,p,1000,month,1,1,usd",
    ),
    "Chargebee": (
        "subscriptions.id,customers.id,subscriptions.status,subscriptions.plan_unit_price,"
        "subscriptions.plan_quantity,subscriptions.billing_period_unit,subscriptions.mrr,"
        "subscriptions.started_at,subscriptions.cancelled_at,subscriptions.current_term_end",
        "s1,a,Active,120,2,year,20,05-Jan-2024 10:00,,05-Jan-2026 10:00",
        "s2,b,Cancelled,10,1,month,0,01-Feb-2024 10:00,01-May-2024 10:00,01-May-2024 10:00",
    ),
    "Recurly": (
        "uuid,account_code,plan_code,state,quantity,unit_amount_in_cents,activated_at,"
        "canceled_at,expires_at",
        "s1,a,gold-annual,active,2,12000,2024-01-05 10:00:00 UTC,,",
        "s2,b,gold,expired,1,1000,2024-02-01 10:00:00 UTC,2024-04-11 10:00:00 UTC,"
        "2024-05-01 10:00:00 UTC",
    ),
    "WooCommerce": (
        "customer_id,subscription_status,start_date,next_payment_date,end_date,billing_period,"
        "billing_interval,order_total",
        "a,wc-active,2024-01-05 10:00:00,2025-01-05 10:00:00,0,month,12,240",
        "b,wc-cancelled,2024-02-01 10:00:00,0,2024-05-01 10:00:00,month,1,10",
    ),
}


@pytest.mark.parametrize("source", EXPORTS)
def test_a_billing_systems_export_is_read_as_it_is(source, tmp_path):
    (file := tmp_path / "export.csv").write_text("\n".join(EXPORTS[source]))
    facts = check(file)
    assert (facts["kind"], facts["inputs"][0]["source"]) == ("subscriptions", source)
    days = "order_date::varchar, ends_on::varchar"
    rows = landed(file, f"customer_id, {days}, amount, coalesce(interval_months, 1)")
    assert rows == [("a", "2024-01-05", None, 20, 12), ("b", "2024-02-01", "2024-05-01", 10, 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "customer,start,end,mrr\na,2024-01-01,2024-09-01,0\nb,2024-01-01,,9",
            "what they pay today",
        ),
        ("customer,start,end,interval\na,2024-01-01,,often", "'often' is no billing interval"),
        ("customer,start,end,plan\na,2024-01-01,soon,x", "no readable end in `end`"),
        ("customer,start,end\na,2024-01-01,2024-01-04", "as bookings do"),
        (
            "customer,start,end,in_trial\n"
            + "".join(
                f"t{n},2024-01-01,2024-01-15,true\np{n},2024-01-01,,false\n" for n in range(20)
            ),
            "who is on trial today",
        ),
        ("customer,plan,end date\na,x,2024-01-01", "--column started_at=HEADER"),
    ],
)
def test_a_slip_gets_a_sentence(text, message, tmp_path):
    (tmp_path / "given.csv").write_text(text)
    assert message in refusal(tmp_path / "given.csv")


def test_a_log_of_bills_is_read_as_subscriptions_and_the_cancelled_are_left_alone(tmp_path):
    rng, payments = np.random.default_rng(0), []
    for number in range(1200):
        is_yearly, first = number % 3 == 0, TODAY - pd.Timedelta(days=int(rng.integers(1200)))
        for paid in range(rng.geometric(0.2 if is_yearly else 0.04)):
            day = first + pd.DateOffset(months=paid * (12 if is_yearly else 1))
            payments.append((f"c{number}", day, 200 if is_yearly else 20))
    bills = pd.DataFrame(payments, columns=["customer_id", "paid_at", "amount"])
    bills = bills[bills.paid_at <= TODAY]
    last = bills.groupby("customer_id").last()
    gone = last.index[(last.amount == 20) & ((TODAY - last.paid_at).dt.days < 10)]
    status = pd.DataFrame({"customer_id": gone, "Status": "Cancelled"})
    files = (
        saved(bills, tmp_path / "bills.csv"),
        "--customers",
        saved(status, tmp_path / "people.csv"),
    )
    said = churn("run", *files, "--set", "action_scheme=textbook", "--out", tmp_path / "out")
    assert "pay at fixed intervals" in said
    scored = risk(tmp_path / "out")
    on_time = scored.loc[last.index[(last.amount == 200) & ((TODAY - last.paid_at).dt.days < 360)]]
    assert not on_time.risk_tier.isin(["High", "Churned"]).any()
    # Four in five renew. Revenue is earned day by day, so half of the year is paid for already.
    assert on_time.expected_revenue_year.mean() == pytest.approx(180, rel=0.05)
    assert scored.recommended_action[gone].isna().all()
    assert scored.recommended_action[scored.mrr == 20].drop(gone).notna().all()
