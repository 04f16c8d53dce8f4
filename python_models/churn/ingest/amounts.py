"""Reads a column of numbers as a whole: signs, brackets, separators and currency marks."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal

from churn.errors import ChurnError

LARGEST = 10**13
_UNIT = r"[A-Za-z]{0,2}[$€£¥₹₩₪₺₽฿₫]|[円元원]|[A-Z]{3}|kr\.?|zł|Kč|Fr\.?|Rs\.?|%"
_NUMBER = re.compile(
    rf"(?P<before>[-+(]?) ?(?P<prefix>{_UNIT})? ?(?P<inside>[-(]?) ?"
    r"(?P<digits>[\d.,](?:[\d.,' ]*[\d.,])?)(?P<exponent>[eE][-+]?\d{1,2})?"
    rf"\)? ?(?P<suffix>{_UNIT})? ?(?P<after>[-)]?)"
)
# Marks that may stand for the same currency in one column.
_SAME_CURRENCY = (
    {"$", "US$", "USD"}, {"€", "EUR"}, {"£", "GBP"}, {"¥", "円", "JP¥", "JPY"},
    {"¥", "元", "CN¥", "CNY", "RMB"}, {"₩", "원", "KRW"}, {"₹", "RS", "RS.", "INR"},
)  # fmt: skip
_WITHOUT_DECIMALS = {"¥", "円", "JP¥", "JPY", "₩", "원", "KRW", "₫", "VND"}
_PLAIN = str.maketrans({"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "’": "'"})  # noqa: RUF001


def _pattern(mark: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}' ]\d{{2,3}})*[{thousands}' ]\d{{3}}"
    return re.compile(rf"(?=.*\d)(\d*|{grouped})(?:[{mark}](\d*))?")


_WITH_MARK = {".": _pattern(".", ","), ",": _pattern(",", ".")}


@dataclass(frozen=True)
class Number:
    value: Decimal | None
    unit: str | None = None


def is_one_currency(marks: set[str]) -> bool:
    return len(marks) < 2 or any(marks <= same for same in _SAME_CURRENCY)


def _value(match: re.Match[str], mark: str) -> Decimal | None:
    parts = _WITH_MARK[mark].fullmatch(match["digits"])
    if not parts:
        return None
    whole = re.sub(r"\D", "", parts[1]) or "0"
    value = Decimal(f"{whole}.{parts[2] or 0}{match['exponent'] or ''}")
    is_negative = set(match["before"] + match["inside"] + match["after"]) & set("-(")
    return None if value >= LARGEST else -value if is_negative else value


def _settle_mark(matches: dict[str, re.Match[str]], points_seen: int, where: str) -> str:
    only = {".": points_seen, ",": 0}
    either = []
    for text, match in matches.items():
        with_point, with_comma = _value(match, "."), _value(match, ",")
        if with_point != with_comma:
            if with_point is None or with_comma is None:
                only["," if with_point is None else "."] += 1
            elif (match["prefix"] or match["suffix"]) in _WITHOUT_DECIMALS:
                only["." if abs(with_point) > abs(with_comma) else ","] += 1
            else:
                either.append(text)
    remedy = "--set decimal_mark=. or --set decimal_mark=,"
    if min(only.values()) > 0.02 * max(only.values()):
        raise ChurnError(
            f"{where} mixes decimal points and decimal commas. Export it again with one of them."
        )
    if either and not any(only.values()):
        raise ChurnError(
            f"{where}: '{min(either)}' could be thousands or decimals, and no other value "
            f"settles it. Say which with {remedy}"
        )
    return max(only, key=lambda mark: only[mark])


def read_numbers(
    texts: Collection[str], mark: str | None, where: str, points_seen: int = 0
) -> dict[str, Number]:
    """`points_seen` counts the column's other values that surely have a decimal point."""
    matches = {
        text: match
        for text in texts
        if (
            match := _NUMBER.fullmatch(
                unicodedata.normalize("NFKC", text).translate(_PLAIN).strip().lstrip("'")
            )
        )
    }
    mark = mark or _settle_mark(matches, points_seen, where)
    return dict.fromkeys(texts, Number(None)) | {
        text: Number(_value(match, mark), match["prefix"] or match["suffix"])
        for text, match in matches.items()
    }
