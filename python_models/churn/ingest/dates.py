"""Reads a column of dates as a whole. A day is the day as written: zones are never applied."""

import re
import unicodedata
from collections.abc import Collection
from datetime import date, datetime, timedelta

from dateutil import parser

from churn.errors import ChurnError

SPREADSHEET_EPOCH = date(1899, 12, 30)
_THREE_NUMBERS = re.compile(r"(\d{1,4})\s*[-/. 年]\s*(\d{1,2})\s*[-/. 月]\s*(\d{1,4})[.日]?")


def _day(year: str, month: str, day: str) -> date | None:
    if len(year) not in (2, 4) or len(day) > 2:
        return None
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000
    try:
        return date(century + int(year), int(month), int(day))
    except ValueError:
        return None


def _unambiguous(text: str) -> date | None:
    if re.fullmatch(r"\d{8}(\d{6})?", text):
        return _day(text[:4], text[4:6], text[6:8])
    if re.fullmatch(r"\d{5}", text):
        return SPREADSHEET_EPOCH + timedelta(days=int(text))
    if not re.search(r"[^\W\d]{3}", text):
        return None
    try:
        # Two different defaults expose a text that lacks its day, month or year.
        one, other = (
            parser.parse(text, default=default, dayfirst=True, ignoretz=True).date()
            for default in (datetime(2001, 1, 1), datetime(2002, 3, 2))
        )
    except (ValueError, OverflowError):
        return None
    return one if one == other else None


def _in_order(parts: tuple[str, ...], order: str) -> date | None:
    return _day(*(parts[order.index(part)] for part in "ymd"))


def _settle_order(numeric: dict[str, tuple[str, ...]], where: str) -> str:
    readings = {
        order: {text: day for text, parts in numeric.items() if (day := _in_order(parts, order))}
        for order in ("dmy", "mdy", "ymd")
    }
    remedy = "--set date_order=dmy (day first) or --set date_order=mdy (month first)"
    best = max(readings, key=lambda order: len(readings[order]))
    if not readings[best]:
        return best
    # With two-digit years, taking the day for the year spreads the data over decades.
    years = {order: len({day.year for day in days.values()}) for order, days in readings.items()}
    likely = [order for order in readings if len(readings[order]) >= 0.9 * len(readings[best])]
    fewest_years = min(years[order] for order in likely)
    # Dates that all fall on the same few days of the month are spread little either way.
    is_monthly = len(numeric) >= 12 and max(years[order] for order in likely) <= 12
    likely = [order for order in likely if is_monthly or years[order] <= 2 * fewest_years]
    best = max(likely, key=lambda order: len(readings[order]))

    if best != "ymd":
        rival = readings["mdy" if best == "dmy" else "dmy"]
        only_rival = sorted(rival.keys() - readings[best].keys())
        only_best = sorted(readings[best].keys() - rival.keys())
        if only_rival and len(only_rival) > 0.02 * len(only_best):
            raise ChurnError(
                f"{where} mixes day-first and month-first dates, such as '{only_best[0]}' and "
                f"'{only_rival[0]}'. Export it again with one format."
            )
    may_be_ymd = is_monthly and "ymd" in likely and years["dmy"] < years["ymd"]
    if best == "dmy" and all("." in text for text in numeric) and not may_be_ymd:
        return best  # No locale writes the month first with dots.
    for order in likely:
        differing = [t for t, day in readings[order].items() if readings[best].get(t) != day]
        if differing and len(readings[order]) == len(readings[best]):
            year_first = " or --set date_order=ymd" if "ymd" in likely else ""
            raise ChurnError(
                f"{where}: no date shows whether the day or the month comes first, as in "
                f"'{min(differing)}'. Say which with {remedy}{year_first}."
            )
    return best


def read_dates(texts: Collection[str], order: str | None, where: str) -> dict[str, date | None]:
    """The day for each text, or None. Times of day have been cut off already."""
    days: dict[str, date | None] = {}
    numeric = {}
    for text in texts:
        plain = unicodedata.normalize("NFKC", text).strip(" ,'\"")
        if not (match := _THREE_NUMBERS.fullmatch(plain)):
            days[text] = _unambiguous(plain)
        elif len(match[1]) == 4:
            days[text] = _day(*match.groups())
        else:
            numeric[text] = match.groups()
    order = order or _settle_order(numeric, where)
    return days | {text: _in_order(parts, order) for text, parts in numeric.items()}
