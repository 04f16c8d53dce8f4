"""Exports that are not what they seem. Each gives the clean one's answer, or stops."""

import numpy as np
import pandas as pd
import pytest

from helpers import check, refusal, saved, simulated

LAST = pd.Timestamp("2025-12-31")


@pytest.fixture(scope="module")
def orders():
    rows = simulated(2500)["transactions"].query("amount > 0")
    rows = rows.assign(ordered_at=rows.ordered_at.dt.normalize())
    return (
        rows.groupby(["customer_id", "ordered_at"], as_index=False)
        .amount.sum()
        .round({"amount": 2})
    )


@pytest.fixture
def read(tmp_path):
    return lambda rows, *options: check(saved(rows, tmp_path / "orders.csv"), *options)


def days(count):
    return pd.to_timedelta(count, "D")


def test_a_clean_export_trips_nothing(orders, read):
    found = read(orders)
    assert (found["as_of"], found["as_of_note"], found["obstacle"]) == ("2025-12-31", None, None)


@pytest.mark.parametrize(("count", "apart"), [(60, 2), (12, 5), (200, 0.5)])
def test_pre_orders_are_not_the_as_of(orders, read, count, apart):
    later = orders.tail(count).assign(ordered_at=LAST + days(1 + np.arange(count) * apart // 1))
    found = read(pd.concat([orders, later]))
    assert found["as_of"] == "2025-12-31"
    assert "pre-orders" in found["as_of_note"]


def test_the_as_of_is_never_after_today(orders, read):
    today = pd.Timestamp.today().normalize()
    ahead = orders.assign(ordered_at=orders.ordered_at + (today - LAST) + days(40))
    assert read(ahead)["as_of"] == str(today.date())


def test_a_half_exported_last_week_is_left_out(orders, read):
    is_lost = (orders.ordered_at > LAST - days(7)) & (np.arange(len(orders)) % 2 == 0)
    assert read(orders[~is_lost])["as_of"] == "2025-12-24"


def test_a_shop_that_has_stopped_recruiting_keeps_its_last_day(orders, read):
    launch = orders.head(9000).assign(customer_id=[f"L{at}" for at in range(9000)])
    launch["ordered_at"] = LAST - days(300 + np.arange(9000) % 90)
    assert read(pd.concat([orders, launch]))["as_of"] == "2025-12-31"


@pytest.fixture
def moved(orders):
    """From 1 September every id is another."""
    new = orders.customer_id.where(orders.ordered_at < "2025-09-01", "N" + orders.customer_id)
    return orders.assign(customer_id=new)


def test_a_change_of_ids_stops_the_run_and_names_the_day(moved, read):
    assert "from 2025-09-01 on, the old customers stop" in read(moved)["obstacle"]


def test_old_and_new_ids_are_joined_by_email_or_by_a_map(orders, moved, read, tmp_path):
    ids = orders.customer_id.unique()
    pairs = saved(pd.DataFrame({"old_id": ids, "new_id": "N" + ids}), tmp_path / "map.csv")
    for found in (
        read(moved.assign(email=orders.customer_id + "@x.com")),
        read(moved, "--set", f"id_map={pairs}"),
    ):
        assert (found["customers"], found["obstacle"]) == (len(ids), None)


def test_one_id_for_everyone_at_the_till_is_not_a_customer(orders, read):
    till = orders.assign(customer_id=orders.customer_id.where(orders.index % 3 > 0, "9999"))
    assert "customer '9999' has 3" in read(till)["obstacle"]
    found = read(till, "--set", "not_customers=[9999]")
    assert found["inputs"][0]["set_aside"] == {"no customer": (till.customer_id == "9999").sum()}


def test_old_orders_imported_on_one_day_are_not_that_days_purchases(orders, read):
    imported = orders.assign(ordered_at=orders.ordered_at.clip(lower=pd.Timestamp("2023-10-01")))
    assert "rows on 2023-10-01" in read(imported)["obstacle"]
    found = read(imported, "--set", "imported_days=2023-10-01")
    assert (found["first_day"], found["obstacle"]) == ("2023-10-02", None)


@pytest.mark.parametrize("since", ["2000-01-01", "2025-11-03"])
def test_rows_repeated_wholesale_do_not_double_the_revenue(orders, read, tmp_path, since):
    twice = pd.concat([orders, orders[orders.ordered_at >= since]])
    assert "the same rows again" in refusal(saved(twice, tmp_path / "twice.csv"))
    found = read(twice, "--set", "repeated_rows=drop")
    assert found["net_amount"] == pytest.approx(orders.amount.sum())
