"""Judges a shop's days by its own rhythm: stray dates, missing stretches, and the as-of."""

import math
import statistics
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate, pairwise

from churn.errors import ChurnError
from churn.settings import PERIOD_DAYS

STRAY_GAP_DAYS = 366
STRAY_SHARE = 0.005
PLACEHOLDER_YEARS = (1971, 2090)  # blank dates come out as 1899, 1900 or 1970; "never" as 2099
MISSING_DAYS = range(21, 101)
MISSING_PURCHASES = 30  # a silence is a hole once this many purchases were due in it
THIN_SHARE, TRICKLE_SHARE = 0.65, 0.35  # of usual trade, for up to two weeks and for longer
TRICKLE_ROWS = 0.05  # of all purchases; more than that is a shop in decline
SHORTEST_HISTORY_DAYS = 3 * PERIOD_DAYS


def ordinary_range(rows_per_day: Mapping[date, int]) -> tuple[date, date]:
    """The first and last day, less a handful of rows that lie far away from the rest."""
    earliest, latest = PLACEHOLDER_YEARS
    days = sorted(day for day in rows_per_day if earliest <= day.year < latest)
    days = days or sorted(rows_per_day)
    running = list(accumulate(rows_per_day[day] for day in days))
    few = min(max(3, STRAY_SHARE * running[-1]), 0.1 * running[-1])
    if running[-1] < 100:
        few = 0  # one customer's history may well skip a year
    first, longest_gap = days[0], 0
    for (day, following), rows_so_far in zip(pairwise(days), running, strict=False):
        gap, rows_after = (following - day).days, running[-1] - rows_so_far
        if gap > STRAY_GAP_DAYS and rows_so_far <= few:
            first, longest_gap = following, 0
            continue
        # A mistyped year or a pre-order must not become the as-of, and make everyone look gone.
        is_stray_tail = gap > max(14, 2 * longest_gap) and rows_after <= max(
            3, running[-1] / len(days) / 2
        )
        if rows_after <= few and (gap > STRAY_GAP_DAYS or is_stray_tail):
            return first, day
        longest_gap = max(longest_gap, gap)
    return first, days[-1]


@dataclass(frozen=True)
class Calendar:
    first_day: date
    as_of: date
    holes: list[tuple[date, date]]
    rows_after: int = 0  # purchases after an as-of that the data chose

    @property
    def note(self) -> str | None:
        return (
            f"Ordinary trade ends on {self.as_of}, so that is the as-of. The {self.rows_after:,} "
            "later rows look like pre-orders, or days only partly exported, and are not used. "
            "If they are all there is, name the day with --as-of."
            if self.rows_after
            else None
        )


def last_ordinary_day(purchases: Mapping[date, int]) -> date:
    """The last purchase day up to today, less a tail in which trade suddenly thins.

    A tail is judged beside the same weekdays of earlier weeks, and the same dates a year before.
    """
    days = sorted(day for day in purchases if day <= date.today()) or sorted(purchases)
    span = (days[-1] - days[0]).days + 1
    running = [0, *accumulate(purchases.get(days[0] + timedelta(at), 0) for at in range(span))]

    def pace(start: int, length: int) -> float:
        """Trade in so many days, as a share of the lowest of three levels before them."""
        levels = [
            (running[start] - running[max(0, start - back)]) / min(start, back)
            for back in (14, 56, 364)
        ]
        return (running[start + length] - running[start]) / length / max(min(levels), 1e-9)

    best, end = 0.0, span
    for start in range(span - 1, max(27, span - 800), -1):
        length, first = span - start, min(span - start, 28)
        thin = THIN_SHARE if length <= 14 else TRICKLE_SHARE
        if not purchases.get(days[0] + timedelta(start - 1)) or pace(start, length) > thin:
            continue
        if length > 14 and running[span] - running[start] > TRICKLE_ROWS * running[span]:
            break
        weeks = range(start - 7 * math.ceil(first / 7), max(27, start - 1100), -7)
        earlier = sorted(pace(week, first) for week in weeks) or [1.0]
        usual = min(1.0, statistics.median(earlier)) if length <= 14 else 1.0
        # The longer the tail, the more a mistake costs, so the less like the past it must be.
        limit = min(thin * usual, (0.75 if length <= 14 else 0.4) * earlier[len(earlier) // 30])
        for year in (start - 364, start - 365):
            if year >= 14:
                limit = min(limit, 0.6 * pace(year, length)) if length < 364 else limit
        seen, at_the_end = running[span] - running[start], running[span] - running[span - 3]
        has_recovered = at_the_end / 3 / (seen / length) * pace(start, length) > 0.8
        if max(pace(start, first), pace(start, length)) >= limit or has_recovered:
            continue
        due = seen / pace(start, length) * usual
        surprise = due - seen + seen * math.log(seen / due)  # Poisson's log likelihood ratio
        if surprise > max(best, 12):
            best, end = surprise, start
    # An export made in the morning has a thin last day, and its buyers have bought all the same.
    return days[0] + timedelta(end - 1) if span - end >= 3 else days[-1]


def _holes(purchases: Mapping[date, int]) -> list[tuple[date, date]]:
    """Stretches with no purchase at all in a shop that is busy around them, in other years too."""
    days = sorted(purchases)
    running = [0, *accumulate(purchases[day] for day in days)]

    def between(start: date, end: date) -> int:
        return running[bisect_right(days, end)] - running[bisect_left(days, start)]

    silences = ((after - before).days - 1 for before, after in pairwise(days[-800:]))
    ordinary = max((length for length in silences if length < MISSING_DAYS.start), default=0)
    holes = []
    for before, after in pairwise(days):
        start, end, length = before + timedelta(1), after - timedelta(1), after - before
        if length.days - 1 not in MISSING_DAYS or length.days - 1 < 1.5 * ordinary:
            continue
        due = min(between(before - length, before), between(after, after + length))
        years = (timedelta(-365), timedelta(365))
        margin = length / 4
        closes_yearly = any(
            days[0] < start + year and end + year < days[-1]
            and between(start + year + margin, end + year - margin) == 0
            for year in years
        )  # fmt: skip
        if due >= MISSING_PURCHASES and not closes_yearly:
            holes.append((start, end))
    return holes


def calendar_from(purchases_per_day: Mapping[date, int], as_of: date | None, file: str) -> Calendar:
    if not purchases_per_day:
        raise ChurnError(
            f"{file} has no purchases: no row has a customer, a date and a positive amount. "
            "Run `churn check` on a file to see how it is read."
        )
    is_chosen, as_of = as_of is None, as_of or last_ordinary_day(purchases_per_day)
    if as_of > date.today():
        raise ChurnError(f"Every purchase in {file} is after today. Check its dates.")
    known = {day: count for day, count in purchases_per_day.items() if day <= as_of}
    if not known:
        raise ChurnError(
            f"as_of is {as_of}, before the first purchase in {file} ({min(purchases_per_day)}). "
            "Choose a later day."
        )
    days = sorted(known)
    holes = _holes(known)
    hole_ends = {end + timedelta(1) for _, end in holes}
    usual = [
        (b - a).days for a, b in pairwise(days) if b not in hole_ends and (as_of - b).days < 800
    ]
    if (as_of - days[-1]).days > max(14, 1.5 * max(usual, default=0)):
        raise ChurnError(
            f"as_of is {as_of}, but the last purchase before it in {file} is on {days[-1]}, so "
            f"everyone would look gone. Export newer orders, or use --as-of {days[-1]}."
        )
    later = sum(purchases_per_day.values()) - sum(known.values())
    return Calendar(days[0], as_of, holes, later if is_chosen else 0)


def history_needed(window_days: int) -> int:
    return max(window_days, SHORTEST_HISTORY_DAYS)


def require_history(calendar: Calendar, window_days: int, file: str) -> None:
    history = (calendar.as_of - calendar.first_day).days
    needed = history_needed(window_days)
    if history < needed:
        shorter = f", or --set window_days={history // PERIOD_DAYS * PERIOD_DAYS}"
        raise ChurnError(
            f"{file} has too little history: {history} days, from {calendar.first_day} to "
            f"{calendar.as_of}, and a {window_days}-day window needs {needed}. "
            f"Export more{shorter if history >= SHORTEST_HISTORY_DAYS else ''}."
        )


def abilities(calendar: Calendar, window_days: int) -> list[dict[str, str | int]]:
    """What so much history allows, and how many days short it is of the rest."""
    history = (calendar.as_of - calendar.first_day).days
    window = -(-window_days // PERIOD_DAYS) * PERIOD_DAYS
    first_cutoff = PERIOD_DAYS // 2
    needs = {
        "churn probabilities and their reasons": 0,
        "a backtest of them": first_cutoff + PERIOD_DAYS + window,
        "a comparison with the four classifiers": first_cutoff + 2 * window,
        "the chance of not lapsing within a year": first_cutoff + 13 * PERIOD_DAYS,
        "a forecast of the season": first_cutoff + 12 * PERIOD_DAYS,
    }
    return [{"name": name, "days_short": max(0, days - history)} for name, days in needs.items()]
