"""Stops where an order log is not what it seems, since every figure would then be wrong."""

import statistics
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from itertools import accumulate

from churn.errors import ChurnError
from churn.ingest.calendar import Calendar
from churn.settings import Settings
from churn.warehouse import Warehouse
from churn.warehouse.sql import render

_SAMPLE_ROWS = 150_000
_SPAN_DAYS = 45


def one_in(rows: int) -> int:
    """The share of customers whose rows make a sample that is quick to judge."""
    return rows // _SAMPLE_ROWS + 1


def _require_real_customers(db: Warehouse, settings: Settings, days: list[date], file: str) -> None:
    """One id for everybody who paid at the till."""
    sampled = days[:: len(days) // 40 + 1]
    query = render("busiest_customers", orders=db.landed("transactions"), days=sampled)
    busiest = db.rows(query)
    for rank, found in enumerate(busiest[:-5]):
        stands_out = found["orders"] >= max(
            0.05 * found["all_orders"], 1.5 * len(sampled), 20, 5 * busiest[rank + 5]["orders"]
        )
        if stands_out and found["customer_id"] not in settings.real_customers:
            name = found["customer_id"]
            raise ChurnError(
                f"{file}: customer {name!r} has {found['orders'] / found['all_orders']:.0%} of the "
                "orders, several every day, like a till's id for anyone who walks in. Leave it out "
                f"with --set 'not_customers=[\"{name}\"]', or keep it with "
                f"--set 'real_customers=[\"{name}\"]'."
            )


def _require_no_import(
    db: Warehouse, settings: Settings, purchases: Mapping[date, int], file: str
) -> None:
    """Old orders that all got the day on which they were moved in."""
    counts = sorted(purchases.values())
    busy_day = counts[int(0.9 * (len(counts) - 1))]
    least = max(50, 0.02 * sum(counts), 8 * busy_day)
    for day in sorted(day for day, rows in purchases.items() if rows >= least):
        years = (day + timedelta(back + off) for back in (-365, 365) for off in range(-8, 9))
        is_yearly = any(purchases.get(other, 0) > purchases[day] / 3 for other in years)
        if is_yearly or day in settings.ordinary_days:
            continue
        query = render("rows_per_buyer", orders=db.landed("transactions"), day=day)
        (found,) = db.rows(query)
        # A sale brings many buyers. An import brings each one's whole past.
        has_pasts = found["that_day"] >= 1.4 * found["usually"]
        if found["buyers"] >= 20 and (
            has_pasts or purchases[day] >= max(30 * busy_day, sum(counts) / 5)
        ):
            raise ChurnError(
                f"{file} has {purchases[day]:,} rows on {day}, where a busy day has {busy_day:,}, "
                "as if old orders were imported on that day. Export their true dates, or leave "
                f"them out with --set imported_days={day}. If they were bought on that day, use "
                f"--set ordinary_days={day}."
            )


def _day_ids_changed(steps: Iterable[tuple[int, int | None, int]], span: int) -> int | None:
    """The last day of the old ids: after it old customers stay away, and as many new ones come.

    `steps` counts purchase days by their day and the buyer's previous one.
    """
    back, new = [0] * (span + 1), Counter[int]()
    for day, previous, count in steps:
        if previous is None:
            new[day] += count
        else:  # seen from each of these days, it is a known customer's next purchase, and soon
            back[max(previous, day - _SPAN_DAYS)] += count
            back[day] -= count
    returning, joined = list(accumulate(back)), [0, *accumulate(new[day] for day in range(span))]

    def rates(day: int) -> tuple[float, float, float]:
        length = min(_SPAN_DAYS, span - 1 - day)
        newcomers = joined[day + 1 + length] - joined[day + 1]
        share = returning[day] / max(1, returning[day] + newcomers)
        return share, returning[day] / length, newcomers / length

    worst, found = 0.0, None
    for day in range(2 * _SPAN_DAYS, span - 2):
        before = [rates(day - back) for back in (_SPAN_DAYS, 60, 90, 120) if day - back >= 30]
        share, old, fresh = rates(day)
        usual_share, usual_old, usual_fresh = map(statistics.median, zip(*before, strict=True))
        missing = max(0, usual_old - old) * min(_SPAN_DAYS, span - 1 - day)
        is_swap = share < 0.6 * usual_share and old < 0.6 * usual_old
        is_swap &= fresh - usual_fresh > 0.5 * (usual_old - old) and missing > 20 + 3 * missing**0.5
        # A shop that recruits in bursts has had such weeks before.
        weeks = range(day - _SPAN_DAYS, max(_SPAN_DAYS - 1, day - 3 * 365), -7)
        is_unheard_of = is_swap and all(share < 0.7 * rates(week)[0] for week in weeks)
        if is_unheard_of and 1 - share > worst:
            worst, found = 1 - share, day
    return found


def _require_steady_ids(
    db: Warehouse, settings: Settings, calendar: Calendar, rows: int, file: str
) -> None:
    query = render(
        "purchase_steps", orders=db.landed("transactions"), calendar=calendar, one_in=one_in(rows)
    )
    steps = [(step["day"], step["previous"], step["buyers"]) for step in db.rows(query)]
    last_old = _day_ids_changed(steps, (calendar.as_of - calendar.first_day).days + 1)
    if last_old is None:
        return
    day = calendar.first_day + timedelta(last_old + 1)
    if not any(abs((day - other).days) <= _SPAN_DAYS for other in settings.ordinary_days):
        raise ChurnError(
            f"{file}: from {day} on, the old customers stop buying and as many new ones appear, as "
            "when the ids change at a move of shop system. Export a column of emails too, or give "
            "a file with the columns old_id and new_id: --set id_map=FILE. If they really are new "
            f"people, use --set ordinary_days={day}."
        )


def require_plausible(
    db: Warehouse, settings: Settings, purchases: Mapping[date, int], calendar: Calendar, file: str
) -> None:
    known = {day: rows for day, rows in purchases.items() if day <= calendar.as_of}
    _require_real_customers(db, settings, sorted(known), file)
    _require_no_import(db, settings, known, file)
    _require_steady_ids(db, settings, calendar, sum(known.values()), file)
